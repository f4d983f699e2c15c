// A hidden tab's own timers slow to one a second, which would stall the other player. A worker's do not.
setInterval(() => postMessage(null), 8);

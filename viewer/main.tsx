import { render, type VNode } from "preact";
import { messageOf } from "../src/errors.ts";
import { besidePage, fetchSite } from "./host.ts";
import { openProgram } from "./program.ts";
import { SourceWatch } from "./source-watch.ts";
import { Stage } from "./stage/stage.ts";
import { App } from "./ui/app.tsx";

async function start(): Promise<VNode> {
  const site = await fetchSite();
  if (besidePage(site.page.main).href !== import.meta.url)
    throw new Error("It has been replaced since the browser stored it. Reload it.");
  const watch = new SourceWatch(site);
  const [program, stage] = await Promise.all([openProgram(site), Stage.create()]);
  return <App program={program} stage={stage} watch={watch} />;
}

const page = document.getElementById("page") as HTMLElement;
const content = await start().catch((error: unknown) => (
  <p class="notice" role="alert">
    The page cannot start. {messageOf(error)}
  </p>
));
page.replaceChildren();
render(content, page);

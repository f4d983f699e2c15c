/** The package's version. A test holds it to package.json, which a browser cannot read. */
export const VERSION = "0.2.0";

import { march } from "./march.ts";

export default march(60);

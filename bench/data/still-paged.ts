import { still } from "./still.ts";

export default still("paged");

import { ledger } from "./ledger.js";

export default ledger("paged");

import { ledger } from "./ledger.js";

export default ledger("columns");

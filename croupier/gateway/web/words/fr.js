import help from "./fr/help.js";
import pages from "./fr/pages.js";
import table from "./fr/table.js";

export default { ...table, ...pages, ...help };

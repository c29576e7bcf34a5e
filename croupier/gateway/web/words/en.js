import help from "./en/help.js";
import pages from "./en/pages.js";
import table from "./en/table.js";

export default { ...table, ...pages, ...help };

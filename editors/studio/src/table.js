import "../../../interpreter/tabletop/web/page/main.js";

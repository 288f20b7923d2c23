/** The site's zipped parts that a table needs. The rest of the studio needs "design.zip" too. */
export const FOR_PLAYING = ["pyodide.asm.wasm", "stdlib.zip", "machine.wasm", "play.zip"];

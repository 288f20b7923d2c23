// What all pages share. Strings from data.json are only ever shown, never evaluated.
#let data = json("data.json")
#let grey = luma(95)
// A word of this length may be broken anywhere.
#let long-word = regex("[^\\s\\p{Han}\\p{Hiragana}\\p{Katakana}\\p{Thai}]{25,}")

// Sets `body` from right to left if the first letter of `words` is written that way.
#let right-to-left = regex("^\\P{L}*[\\p{Hebrew}\\p{Arabic}\\p{Syriac}\\p{Thaana}\\p{Nko}]")
#let directed(words, body) = if right-to-left in words { set text(dir: rtl); body } else { body }

#let typeset(body) = {
  // Both come with Typst. The computer's own fonts fill in what these lack.
  set text(font: ("Libertinus Serif", "DejaVu Sans Mono"), size: 10pt, fill: luma(15))
  show long-word: word => word.text.clusters().join(sym.zws)
  body
}

// Typst draws a box for a character that no font has, and says nothing. Unicode never assigns U+10FFFF, so that
// gives the box's outline to compare with.
#let report-missing = context {
  let outline(character) = (("bounds", "baseline"), ("baseline", "bounds")).map(((top, bottom)) => {
    measure(text(top-edge: top, bottom-edge: bottom, character))
  })
  let lacking = outline("\u{10FFFF}")
  for character in data.characters.filter(each => outline(each) == lacking) [#metadata(character) <missing>]
}

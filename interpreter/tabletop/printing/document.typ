// The pages. Strings from data.json are only ever shown, never evaluated.
#import "cards.typ": card, card-height, card-width, long-word

#let data = json("data.json")
#set document(title: data.title, date: none)
#set page(paper: if data.paper == "letter" { "us-letter" } else { "a4" })
// Both come with Typst. The computer's own fonts fill in what these lack.
#set text(font: ("Libertinus Serif", "DejaVu Sans Mono"), size: 10pt, fill: luma(15))
#show long-word: word => word.text.clusters().join(sym.zws)

#let cut-marks(columns, rows) = {
  let mark(x, y, length, angle) = place(dx: x, dy: y, line(length: length, angle: angle, stroke: 0.3pt))
  for x in range(columns + 1).map(column => column * card-width) {
    mark(x, -1mm, 5mm, -90deg)
    mark(x, 3 * card-height + 1mm, 5mm, 90deg)
  }
  for y in range(rows + 1).map(row => row * card-height) {
    mark(-1mm, y, 5mm, 180deg)
    mark(3 * card-width + 1mm, y, 5mm, 0deg)
    // The marks in the margin go with the first cut, and these stay.
    for x in range(columns + 1).map(column => column * card-width) {
      mark(x - 1.5mm, y, 3mm, 0deg)
      mark(x, y - 1.5mm, 3mm, 90deg)
    }
  }
}

#for (file, pages) in data.earlier {
  for number in range(1, pages + 1) { page(margin: 0mm, image(file, page: number, width: 100%, height: 100%)) }
}

#for sheet in data.cards.chunks(9) {
  page(margin: 0mm, place(center + horizon, block(width: 3 * card-width, height: 3 * card-height, {
    set align(top + left)
    for (slot, (index, pile)) in sheet.enumerate() {
      let (dx, dy) = (calc.rem(slot, 3) * card-width, calc.quo(slot, 3) * card-height)
      place(dx: dx, dy: dy, card(index, data.faces.at(str(index)), data.title, pile))
    }
    cut-marks(calc.min(3, sheet.len()), calc.ceil(sheet.len() / 3))
  })))
}

#if data.sections != none { include "reference.typ" }

// Typst draws a box for a character that no font has, and says nothing. Unicode never assigns U+10FFFF, so that
// gives the box's outline to compare with.
#context {
  let outline(character) = (("bounds", "baseline"), ("baseline", "bounds")).map(((top, bottom)) => {
    measure(text(top-edge: top, bottom-edge: bottom, character))
  })
  let lacking = outline("\u{10FFFF}")
  for character in data.characters.filter(each => outline(each) == lacking) [#metadata(character) <missing>]
}

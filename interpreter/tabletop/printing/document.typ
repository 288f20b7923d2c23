// The pages. Strings from data.json are only ever shown, never evaluated.
#import "cards.typ": card, card-height, card-width, grey, long-word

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

#for sheet in data.cards.chunks(9) {
  page(margin: 0mm, place(center + horizon, block(width: 3 * card-width, height: 3 * card-height, {
    set align(top + left)
    for (slot, (index, pile)) in sheet.enumerate() {
      let (dx, dy) = (calc.rem(slot, 3) * card-width, calc.quo(slot, 3) * card-height)
      place(dx: dx, dy: dy, card(index, data.faces.at(index), data.title, pile))
    }
    cut-marks(calc.min(3, sheet.len()), calc.ceil(sheet.len() / 3))
  })))
}

#let accent = rgb("#1f5f99")
#set page(columns: 2, margin: 17mm, footer: context {
  text(8pt, grey, data.title + h(1fr) + counter(page).display())
})
#counter(page).update(1)
#set columns(gutter: 8mm)
#set par(leading: 0.5em)
#show heading: it => block(
  width: 100%, above: 1.3em, below: 0.7em, inset: (bottom: 3pt), stroke: (bottom: 0.6pt + accent), sticky: true,
  text(13pt, accent, it.body),
)

#place(top, scope: "parent", float: true, {
  text(26pt, weight: "bold", data.title)
  h(1fr)
  text(11pt, grey, data.settings)
  if data.description != "" { block(above: 1em, text(11.5pt, data.description)) }
})

#for (title, items) in data.sections {
  heading(title)
  for (term, facts, description) in items {
    let facts = if facts != "" { text(grey, style: "italic", facts) }
    block(spacing: 0.75em, if term == "" { list([#description #facts]) } else {
      par(hanging-indent: 1em, {
        [#strong(term) #h(0.2em) #facts]
        if description != "" { if facts != none { linebreak() } + description }
      })
    })
  }
}

// Typst draws a box for a character that no font has, and says nothing. Unicode never assigns U+10FFFF, so that
// gives the box's outline to compare with.
#context {
  let outline(character) = (("bounds", "baseline"), ("baseline", "bounds")).map(((top, bottom)) => {
    measure(text(top-edge: top, bottom-edge: bottom, character))
  })
  let lacking = outline("\u{10FFFF}")
  for character in data.characters.filter(each => outline(each) == lacking) [#metadata(character) <missing>]
}

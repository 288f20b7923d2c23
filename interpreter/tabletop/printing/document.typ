// The pages of the PDF.
#import "backs.typ": card-back
#import "cards.typ": bleed, card, full-height, full-width
#import "text.typ": data, report-missing, typeset

#set document(title: data.title, keywords: data.keyword, date: none)
#set page(paper: if data.paper == "letter" { "us-letter" } else { "a4" })
#show: typeset

#let (columns, rows, sideways) = data.grid
#let (across, down) = if sideways { (full-height, full-width) } else { (full-width, full-height) }

#let cut-marks(count) = {
  let mark(x, y, length, angle) = place(dx: x, dy: y, line(length: length, angle: angle, stroke: 0.3pt))
  let cuts(count, step) = range(count).map(n => (n * step + bleed, (n + 1) * step - bleed)).flatten()
  let once(lengths) = lengths.dedup(key: length => calc.round(length.mm(), digits: 2))
  let (xs, ys) = (once(cuts(calc.min(columns, count), across)), once(cuts(calc.ceil(count / columns), down)))
  for x in xs {
    mark(x, -1mm, 5mm, -90deg)
    mark(x, rows * down + 1mm, 5mm, 90deg)
  }
  for y in ys {
    mark(-1mm, y, 5mm, 180deg)
    mark(columns * across + 1mm, y, 5mm, 0deg)
    // The marks in the margin go with the first cut, and these stay.
    for x in xs {
      mark(x - 1.5mm, y, 3mm, 0deg)
      mark(x, y - 1.5mm, 3mm, 90deg)
    }
  }
}

// The paper turns over on its long edge, so backs run from the right, and sideways ones lie the other way.
#let side(cards, is-back: false, marks: none) = page(margin: 0mm, {
  place(center + horizon, block(width: columns * across, height: rows * down, {
    set align(top + left)
    for (slot, shown) in cards.enumerate() {
      let (column, row) = (calc.rem(slot, columns), calc.quo(slot, columns))
      let turned = if sideways { rotate(if is-back { 90deg } else { -90deg }, reflow: true, shown) } else { shown }
      place(dx: if is-back { columns - 1 - column } else { column } * across, dy: row * down, turned)
    }
    marks
  }))
})

#for (file, pages) in data.earlier {
  for number in range(1, pages + 1) { page(margin: 0mm, image(file, page: number, width: 100%, height: 100%)) }
}

#for (number, sheet) in data.cards.chunks(columns * rows).enumerate() {
  let marks = cut-marks(sheet.len()) + if number == 0 and data.reference == none { report-missing }
  side(sheet.map(((index, pile, _)) => card(index, pile)), marks: marks)
  if data.backs != () { side(sheet.map(((.., back)) => card-back(back)), is-back: true) }
}

#if data.reference != none { include "reference.typ" }

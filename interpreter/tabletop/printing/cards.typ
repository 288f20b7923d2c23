// The front of a card, with its bleed. `face` comes from faces.py.
#import "text.typ": data, directed, grey, long-word

#let (card-width, card-height, bleed) = (data.size.width * 1mm, data.size.height * 1mm, data.size.bleed * 1mm)
#let (full-width, full-height) = (card-width + 2 * bleed, card-height + 2 * bleed)
// Lengths are those of a poker card, times this. Type shrinks less, so that it can still be read.
#let zoom = calc.min(card-width / 63mm, card-height / 88mm)
#let (unit, type-zoom) = (zoom * 1mm, calc.max(zoom, 0.8))

#let edge = 3mm // left white, so that a cut may stray
#let (inner-width, inner-height) = (card-width - 2 * edge, card-height - 2 * edge)
#let (band-height, foot-height, padding) = (11mm * type-zoom, 5mm * type-zoom, 2.5 * unit)
#let text-width = inner-width - 2 * padding
#let smallest = 6

// Shows `body` at the largest size that fits, and reports the card if none does.
#let fitted(index, height, largest, strings, body) = context {
  let words = strings.join(" ", default: "").matches(regex("[\\p{Latin}\\p{Greek}\\p{Cyrillic}\\d_.()]{5,}"))
  let whole = words.map(found => found.text).filter(word => long-word not in word)
  let widest = calc.max(1pt, ..whole.map(word => measure(text(10pt, weight: "bold", word)).width))
  let first = calc.max(smallest, calc.min(calc.round(largest * type-zoom), calc.floor(10 * text-width / widest)))
  let sizes = range(int(2 * first), 2 * smallest - 1, step: -1).map(half => half * 0.5pt)
  let size = sizes.find(size => measure(text(size, body), width: text-width).height <= height)
  if size == none [#metadata(index) <crowded>]
  block(width: text-width, height: height, outset: 1mm, clip: size == none, {
    set text(if size == none { smallest * 1pt } else { size })
    align(if size == none { top } else { horizon }, body)
    if size == none {
      let note = text(black, style: "italic", weight: "regular")[… see the reference]
      place(bottom + center, dy: 1mm, block(width: 100% + 2mm, fill: white, inset: 1mm, note))
    }
  })
}

#let caption(words) = text(0.62em, grey, tracking: 0.04em, upper(words))

#let tags(face, colour) = par(leading: 0.6em, {
  let shown = face.tags.map(((field, value)) => box(inset: (x: 0.4em), {
    stack(spacing: 0.3em, caption(field), text(1.1em, colour, weight: "bold", value))
  }))
  shown.join(" ")
})

#let numbers(face, colour, size) = par(leading: 0.5em, {
  let badges = face.numbers.map(((field, value)) => box(inset: (x: 0.3em), stack(
    spacing: 0.35em,
    context {
      let figure = text(size * calc.min(1, 4 / value.len()), colour, weight: "bold", value)
      let side = (1.45 * size).to-absolute()
      let width = calc.max(side, measure(figure).width + side / 3)
      box(width: width, height: side, radius: side, fill: colour.lighten(90%), stroke: 0.8pt + colour, {
        align(center + horizon, figure)
      })
    },
    caption(field),
  )))
  badges.join(" ")
})

#let words-of(runs) = runs.filter(((form, ..)) => form != "icon").map(run => run.at(1)).join(default: "")

#let run((form, words, picture)) = {
  if form == "icon" { box(height: 1.05em, baseline: 0.2em, image(picture, height: 1.05em, alt: words)) }
  else if form == "bold" { strong(words) }
  else { words }
}

#let paragraph((style, runs, rtl: is-right-to-left)) = {
  set text(dir: rtl) if is-right-to-left
  let plain = words-of(runs)
  let words = if runs.all(((form, ..)) => form == "plain") { plain } else { runs.map(run).join() }
  if style == "code" {
    set align(left)
    set text(0.72em, font: "DejaVu Sans Mono")
    show regex("[.,(]"): sign => sign + sym.zws
    block(width: 100%, for line in words.split("\n") {
      let depth = line.len() - line.trim(" ", at: start).len()
      block(spacing: 0.6em, inset: (left: depth * 0.3em), par(hanging-indent: 0.6em, line.trim()))
    })
  } else if style == "action" { block(below: 0.5em, above: 1em, text(1.3em, weight: "bold", words)) }
  else if style == "gloss" { block(above: 0.55em, text(0.85em, words)) }
  else if style == "label" { block(below: 0.4em, caption(words)) }
  else if style == "aside" { block(text(0.85em, grey, style: "italic", words)) }
  else { block(width: 100%, align(if plain.len() > 160 { start } else { center }, words)) }
}

// Fills a card that has nothing else to show.
#let monogram(name, colour) = {
  let letters = name.clusters()
  set text(weight: "bold")
  if letters.len() <= 2 or regex("^-?\\d{1,4}$") in name { text(5em, colour, name) }
  else { text(7em * zoom / type-zoom, colour.lighten(82%), upper(letters.first())) }
}

// The fields stay under the name, and the rest is centred in the room that they leave.
#let contents(index, face, colour) = context {
  let room = inner-height - band-height - foot-height - padding
  let fields = {
    if face.tags != () { tags(face, colour) }
    if face.numbers != () and not face.large_numbers { numbers(face, colour, 1.6em) }
  }
  let rest = {
    if face.image != none {
      image(face.image, width: 100%, height: if face.paragraphs == () { 14em } else { 9em }, fit: "contain")
    }
    if face.large_numbers { numbers(face, colour, (4.6em, 3em, 2.2em).at(face.numbers.len() - 1, default: 2em)) }
    for each in face.paragraphs { paragraph(each) }
  }
  let strings = face.paragraphs.filter(each => each.style != "code").map(each => words-of(each.runs))
  let natural = if fields == none { 0mm } else { measure(text(calc.round(11 * type-zoom) * 1pt, fields), width: text-width).height + 2mm }
  let upper = calc.min(natural, room / 2)
  stack(
    if fields != none { fitted(index, upper, 11, face.tags.flatten(), fields) },
    1mm,
    fitted(index, room - upper - 1mm, 12, strings, if rest == none { monogram(face.name, colour) } else { rest }),
  )
}

#let framed(index, face) = {
  let colour = rgb(face.colour)
  block(width: inner-width, height: inner-height, radius: 2.5mm, stroke: 0.9pt + colour, stack(
    block(width: 100%, height: band-height, fill: colour, radius: (top: 2.5mm), inset: (y: 1.7 * unit), {
      set align(start)
      set par(leading: 0.35em)
      let name = fitted(index, band-height - 3.4 * unit, 15, (face.name,), text(white, weight: "bold", face.name))
      directed(face.name, pad(x: padding, name))
    }),
    1.5mm,
    contents(index, face, colour),
  ))
}

// For each number of pips: how many stand in each outer column, and how far down those in the middle are.
#let pip-layouts = (
  (0, (0.5,)), (0, (0, 1)), (0, (0, 0.5, 1)), (2, ()), (2, (0.5,)),
  (3, ()), (3, (0.25,)), (3, (0.25, 0.75)), (4, (0.5,)), (4, (1 / 6, 5 / 6)),
)

#let playing-card(face) = {
  let (index, sign, pips, colour) = face.suited
  set text(rgb(colour), top-edge: "bounds", bottom-edge: "bounds")
  let pip(size) = text(size * zoom, font: "DejaVu Sans Mono", sign)
  let corner = box(width: 9 * unit, stack(spacing: 1.5 * unit, text(22pt * zoom, weight: "bold", top-edge: "cap-height", index), pip(22pt)))
  block(width: inner-width, height: inner-height, radius: 2.5mm, stroke: 0.5pt + luma(190), {
    place(top + left, dx: 0.7mm, dy: 2.5mm, corner)
    place(bottom + right, dx: -0.7mm, dy: -2.5mm, rotate(180deg, corner))
    if pips in range(1, 11) {
      let (outer, middle) = pip-layouts.at(pips - 1)
      let spots = middle.map(y => (0, y)) + for i in range(outer) { ((-1, i / (outer - 1)), (1, i / (outer - 1))) }
      for (x, y) in spots {
        let shown = rotate(if y > 0.5 { 180deg } else { 0deg }, pip(if pips == 1 { 130pt } else { 50pt }))
        place(center + horizon, dx: x * 11.5 * unit, dy: (y - 0.5) * 50 * unit, shown)
      }
    } else {
      place(center + horizon, block(
        width: 35 * unit, height: 58 * unit, radius: 1.5mm, stroke: 0.8pt + rgb(colour), fill: rgb(colour).lighten(93%),
        align(horizon, stack(spacing: 5 * unit, text(64pt * zoom, weight: "bold", index), pip(64pt))),
      ))
    }
  })
}

#let card(index, pile) = block(width: full-width, height: full-height, inset: edge + bleed, {
  let face = data.faces.at(str(index))
  set align(center)
  set par(leading: 0.45em, spacing: 0.7em)
  set block(spacing: 0.8em)
  let is-suited = face.suited != none
  if is-suited { playing-card(face) } else { framed(index, face) }
  let notes = if is-suited { (face.name, ..face.numbers.map(each => each.join(" ")), pile) } else { (data.title, pile) }
  let words = notes.filter(note => note != "").join(" · ", default: "")
  let foot = text(6.5pt * type-zoom, grey, words)
  place(bottom + center, dy: -1.8 * unit, directed(words, context {
    let (natural, most) = (measure(foot).width, if is-suited { 36 * unit } else { text-width })
    if natural <= most { foot } else { scale(most / natural * 100%, reflow: true, box(width: natural + 1pt, foot)) }
  }))
})

// The back of a card, with its bleed.
#import "cards.typ": card-height, card-width, full-height, full-width, unit, zoom
#import "text.typ": data, directed

#let lattice(colour) = tiling(size: (4mm, 4mm), {
  place(line(start: (0%, 0%), end: (100%, 100%), stroke: 0.5pt + colour))
  place(line(start: (0%, 100%), end: (100%, 0%), stroke: 0.5pt + colour))
})

#let plaque(back, colour) = context {
  let width = card-width - 19 * unit
  let title(size) = directed(data.title, text(size, white, weight: "bold", data.title))
  let label(size) = if back.label != "" { directed(back.label, text(0.6 * size, white, back.label)) }
  let words(size) = stack(spacing: 0.6 * size, ..(title(size), label(size)).filter(each => each != none))
  let longest = (data.title + " " + back.label).split().sorted(key: word => word.len()).at(-1, default: "")
  let fits(size) = (
    measure(text(size, weight: "bold", longest)).width <= width - 6 * unit
      and measure(words(size), width: width - 6 * unit).height <= card-height / 2
  )
  let size = range(22, 5, step: -1).map(points => points * zoom * 1pt).find(fits)
  block(
    width: width, fill: colour, radius: 2 * unit, inset: (x: 3 * unit, y: 5 * unit),
    words(if size == none { 5pt } else { size }),
  )
}

// Nothing but a flat tint comes near the edge, so a back that prints a little askew does not mark its card.
#let card-back(number) = block(width: full-width, height: full-height, clip: true, {
  let back = data.backs.at(number)
  set align(center + horizon)
  set par(leading: 0.4em)
  if back.image != none { image(back.image, width: 100%, height: 100%, fit: "cover") } else {
    let colour = rgb(back.colour)
    place(top + left, rect(width: 100%, height: 100%, fill: colour.lighten(85%)))
    block(
      width: card-width - 10 * unit, height: card-height - 10 * unit, radius: 2.5 * unit, stroke: 1.2pt + colour,
      fill: lattice(colour.lighten(55%)), plaque(back, colour),
    )
  }
})

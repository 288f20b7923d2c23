// The rules reference.
#import "text.typ": data, directed, grey, report-missing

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
  text(11pt, grey, data.reference.settings)
})

#let entry(term, facts, description, style) = {
  let facts = if facts != "" { text(grey, style: "italic", facts) }
  if style == "code" { text(0.8em, font: "DejaVu Sans Mono", description) }
  else if style == "point" { list([#description #facts]) }
  else if term == "" { par(description) }
  else {
    par(hanging-indent: 1em, {
      [#strong(term) #h(0.2em) #facts]
      if description != "" { if facts != none { linebreak() } + description }
    })
  }
}

#for (title, items) in data.reference.sections {
  heading(title)
  for (term, facts, description, style, depth) in items {
    directed(description + term, context {
      let inset = if text.dir == rtl { (right: depth * 1em) } else { (left: depth * 1em) }
      let is-long = description.len() > 400
      block(width: 100%, spacing: 0.75em, inset: inset, breakable: is-long, entry(term, facts, description, style))
    })
  }
}
#report-missing

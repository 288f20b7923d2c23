// The rules reference.
#import "cards.typ": directed, grey

#let data = json("data.json")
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
  if data.description != "" { directed(data.description, block(width: 100%, above: 1em, text(11.5pt, data.description))) }
})

#for (title, items) in data.sections {
  heading(title)
  for (term, facts, description) in items {
    let facts = if facts != "" { text(grey, style: "italic", facts) }
    let entry = block(width: 100%, spacing: 0.75em, if term == "" { list([#description #facts]) } else {
      par(hanging-indent: 1em, {
        [#strong(term) #h(0.2em) #facts]
        if description != "" { if facts != none { linebreak() } + description }
      })
    })
    directed(description + term, entry)
  }
}

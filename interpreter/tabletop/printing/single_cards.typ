// A page for each card or back, to be made into images.
#import "backs.typ": card-back
#import "cards.typ": card, full-height, full-width
#import "text.typ": data, report-missing, typeset

#set page(width: full-width, height: full-height, margin: 0mm, fill: white)
#show: typeset

#let sides = data.cards.map(((index, pile, _)) => card(index, pile)) + data.shown_backs.map(card-back)
#for (number, side) in sides.enumerate() { page(place(side) + if number == 0 { report-missing }) }

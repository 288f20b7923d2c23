"""A print-and-play PDF: the cards, then a reference. Python makes plain data, and the .typ files lay it out."""

"""Cards for paper, print shops and Tabletop Simulator. Python makes plain data, and the .typ files lay it out."""

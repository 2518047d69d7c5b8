"""The diagram as plain shapes, which the canvas paints and the SVG writer spells out."""

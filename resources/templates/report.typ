#let report = json(bytes(sys.inputs.report))
#let soft = luma(95)

#set document(title: report.title, keywords: "Topic Studio")
#set page(paper: "a4", margin: (x: 2.5cm, y: 2.3cm), numbering: "1")
#set text(font: ("Libertinus Serif", report.font, "Noto Sans Thai"), size: 10.5pt, lang: report.language)
#set par(leading: 0.7em)
#show heading.where(level: 1): set block(above: 1.8em, below: 0.9em)
#show heading.where(level: 2): set text(size: 11.5pt)

#let caption(block) = align(center, text(size: 9.5pt, strong(block.caption.first()) + h(0.8em) + block.caption.last()))
#let picture(block) = image(bytes(block.picture), format: "svg", width: 100%)

#let three-lines(columns, rows, numeric) = {
  set text(size: 9pt)
  // Columns of words share what the numbers leave, by the length of their text.
  let widths = numeric.enumerate().map(((column, is-number)) => {
    let longest = calc.max(1, ..rows.map(row => row.at(column).len()))
    if numeric.all(each => each) { 1fr } else if is-number { auto } else { calc.pow(longest, 0.75) * 1fr }
  })
  table(
    columns: widths,
    align: (column, row) => if numeric.at(column) { right } else { left },
    stroke: none,
    inset: (x: 5pt, y: 3.5pt),
    table.header(table.hline(stroke: 1pt), ..columns.map(strong), table.hline(stroke: 0.5pt)),
    ..rows.flatten().map(cell => table.cell(breakable: false, cell)),
    table.hline(stroke: 1pt),
  )
}

#let profile(topic) = block(breakable: false, above: 1.6em, {
  let colour = rgb(topic.colour)
  heading(level: 2, box(fill: colour, width: 0.7em, height: 0.7em, radius: 0.15em) + h(0.5em) + topic.title)
  set text(size: 9pt)
  par(text(fill: soft, topic.summary))
  if topic.note != "" { par(emph(topic.note)) }
  for warning in topic.warnings { block(fill: luma(240), inset: 0.45em, radius: 0.2em, warning) }
  grid(
    columns: (5.6cm, 1fr),
    column-gutter: 0.7cm,
    {
      grid(
        columns: (2.4cm, 1fr, auto),
        column-gutter: 0.4em,
        row-gutter: 0.5em,
        align: horizon,
        ..topic.words.map(((word, value, part)) => (
          word, rect(width: part * 100%, height: 0.6em, fill: colour), text(fill: soft, value),
        )).flatten(),
      )
      if topic.picture != "" { picture(topic) }
    },
    for (title, share, excerpt) in topic.quotes {
      block(below: 0.4em, strong(title) + h(0.6em) + text(fill: soft, share))
      block(below: 1em, for (piece, marked) in excerpt {
        if marked { highlight(fill: colour.lighten(80%), piece) } else { piece }
      })
    },
  )
})

#text(size: 22pt, weight: "bold", report.title)
#block(above: 0.9em, text(fill: soft, report.subtitle))

#for section in report.sections {
  heading(section.title)
  for part in section.blocks {
    if part.kind == "Paragraph" {
      // A paragraph that introduces the topics' profiles stays on the same page as the first of them.
      block(sticky: section.blocks.last().kind == "TopicProfile", par(justify: true, part.text))
    } else if part.kind == "Facts" {
      three-lines(part.names, (part.values,), part.names.map(name => true))
    } else if part.kind == "Table" {
      block(breakable: part.rows.len() > 10, above: 1.4em, {
        block(sticky: true, below: 0.6em, width: 100%, caption(part))
        three-lines(part.columns, part.rows, part.numeric)
      })
    } else if part.kind == "Figure" {
      block(breakable: false, above: 1.2em, picture(part) + v(-0.5em) + caption(part))
    } else {
      profile(part)
    }
  }
}

// Yamada's indexes: regions, or a region's municipalities, against job categories, months or kinds.
"use strict";

const MATRIX_COLUMNS = 8;

function matrixColumns(state) {
  const name = { job: "category", event: "when" }[String(state.kind)] ?? "kind";
  const choices = [...countChoices(state, name).keys()].filter((choice) => name !== "when" || MONTH.test(choice));
  const shown = name === "kind" && state.kind ? [] : choices.slice(0, MATRIX_COLUMNS);
  if (name === "when") shown.sort();
  const columns = shown.map((choice) => ({
    title: FACETS[name].name(choice),
    state: changed(state, { [name]: choice }),
  }));
  return [...columns, { title: WORDS.all, state, isTotal: true }];
}

function MatrixView({ state }) {
  const name = state.region ? "municipality" : "region";
  const columns = matrixColumns(state).map((column) => ({ ...column, counts: countChoices(column.state, name) }));
  const rows = [...columns.at(-1).counts.keys()];
  const most = largest(columns.filter((column) => !column.isTotal).flatMap((column) => [...column.counts.values()]));
  const cell = (row, { title, state, counts, isTotal }) => {
    const count = counts.get(row);
    if (!count) return html`<td class="empty" />`;
    return html`<td>
      <${Count}
        href=${linkTo(state, { [name]: row })}
        name=${title}
        count=${count}
        class=${isTotal ? "total" : shadeOf(count, most)}
      />
    </td>`;
  };
  return (
    rows.length > 0 &&
    html`<section class="card">
      <table class="matrix">
        <thead>
          <tr>
            <th scope="col">${WORDS.facets[name]}</th>
            ${columns.map(({ title }) => html`<th scope="col">${title}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row) =>
              html`<tr key=${row}>
                <th scope="row"><${Phrase} text=${FACETS[name].name(row)} /></th>
                ${columns.map((column) => cell(row, column))}
              </tr>`,
          )}
        </tbody>
      </table>
      ${columns.length > 1 && html`<p class="note">${WORDS.countedInEach}</p>`}
    </section>`
  );
}

// The filters beside a list, and those in force above it.
"use strict";

const CHOICES_SHOWN = 7;
const MORE_CHOICES = 100;

function choiceTitle(name, choice) {
  const facet = FACETS[name];
  return facet.title && /^\d/.test(choice) ? facet.title(facet.name(choice)) : facet.name(choice);
}

const without = (state, name, choice) => linkTo(state, { [name]: state[name].filter((other) => other !== choice) });

// Each filter in force, with the link that removes it.
function filtersOf(state) {
  const chosen = Object.keys(FACETS).flatMap((name) =>
    (state[name] ?? []).map((choice) => ({ title: choiceTitle(name, choice), removal: without(state, name, choice) })),
  );
  return state.q
    ? [...chosen, { title: WORDS.quoted(state.q[0].trim()), removal: linkTo(state, { q: null }) }]
    : chosen;
}

function FiltersInForce({ state }) {
  return filtersOf(state).map(
    ({ title, removal }) =>
      html`<a key=${title} class="chosen" href=${removal} aria-label=${WORDS.remove(title)}>
        <${Phrase} text=${title} /> ×
      </a>`,
  );
}

// A choice leads to its own list, in place of what was chosen before. Its "+" adds it to that.
function Choice({ state, name, choice, count }) {
  const [title, chosen] = [FACETS[name].name(choice), state[name] ?? []];
  if (chosen.includes(choice)) {
    return html`<li>
      <a class="chosen" href=${without(state, name, choice)} aria-label=${WORDS.remove(title)}>
        <${Phrase} text=${title} /><b>×</b>
      </a>
    </li>`;
  }
  return html`<li>
    ${Count({ href: linkTo(state, { [name]: choice }), count, name: title })}
    ${
      chosen.length > 0 &&
      html`<a class="add" href=${linkTo(state, { [name]: [...chosen, choice] })} aria-label=${WORDS.add(title)}>+</a>`
    }
  </li>`;
}

class Facet extends preact.Component {
  state = { limit: CHOICES_SHOWN };

  render({ state, name, counts }, { limit }) {
    const choices = [...new Set([...[...counts.keys()].slice(0, limit), ...(state[name] ?? [])])];
    const isWhole = counts.size <= limit;
    const toggle = () => this.setState({ limit: isWhole ? CHOICES_SHOWN : limit + MORE_CHOICES });
    return html`<section data-facet=${name}>
      <h2>${WORDS.facets[name]}</h2>
      <ul>
        ${choices.map((choice) => html`<${Choice} key=${choice} ...${{ state, name, choice }} count=${counts.get(choice)} />`)}
      </ul>
      ${counts.size > CHOICES_SHOWN && html`<button onClick=${toggle}>${isWhole ? WORDS.fewer : WORDS.more}</button>`}
    </section>`;
  }
}

// The facets that can narrow this list, or that do, with their counts.
function facetsFor(state, total) {
  const facets = new Map(Object.keys(WORDS.facets).map((name) => [name, countChoices(state, name)]));
  if (!state.region && !state.municipality && facets.get("region").size > 1) facets.delete("municipality");
  const narrows = (counts) => hasChoices(counts) && [...counts.values()].some((count) => count !== total);
  return [...facets].filter(([name, counts]) => state[name] || narrows(counts));
}

class Filters extends preact.Component {
  state = { isOpen: false }; // on a phone; a wider screen always shows them

  render({ state, facets, total }, { isOpen }) {
    const toggle = () => this.setState({ isOpen: !isOpen });
    const close = () => this.setState({ isOpen: false }, () => this.base.querySelector(".opener").focus());
    if (!facets.length) return html`<div />`;
    return html`<aside class="filters" aria-label=${WORDS.filters} data-keeps-place=${PHONE.matches || undefined}>
      <button class="opener" aria-expanded=${isOpen} onClick=${toggle}>${WORDS.filters}</button>
      <div>
        ${facets.map(([name, counts]) => html`<${Facet} key=${name} ...${{ state, name, counts }} />`)}
        <button class="closer" onClick=${close}>${WORDS.showRecords(total)}</button>
      </div>
    </aside>`;
  }
}

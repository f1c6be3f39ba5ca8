// The list page. The part of the URL after "#" names tags and a query; the matches come from the shards in data/.
// Crawled text only ever becomes a text node, and only an http(s) URL becomes a link.
"use strict";

const tadoru = (() => {
  const PAGE_SIZE = 50;
  const LOAD_AHEAD = 4;
  const edition = document.body.dataset.edition;
  const [heading, filters, tally, list, more] = ["heading", "filters", "tally", "entries", "more"].map((id) =>
    document.getElementById(id),
  );
  const searchForm = document.querySelector("form[role=search]");
  const loading = new Map(); // by shard number
  let shardCount, tags, tagsByName, current;

  function element(name, properties, ...children) {
    const node = Object.assign(document.createElement(name), properties);
    node.append(...children);
    return node;
  }

  // Loading

  function load(number) {
    if (!loading.has(number)) {
      const script = element("script", { src: `data/${number}.js?${edition}` });
      const shard = {};
      shard.json = new Promise((resolve, reject) => {
        shard.resolve = resolve;
        script.onload = script.onerror = () => {
          script.remove();
          loading.delete(number);
          reject(new Error(`data/${number}.js is missing or damaged`));
        };
      });
      shard.json.catch(() => {}); // reported by whoever awaits it
      loading.set(number, shard);
      document.head.append(script);
    }
    return loading.get(number).json;
  }

  // Matching

  // A pattern for one word of a query, in NFKC text: any case, either kana, any dash, with or without spaces.
  function wordPattern(word) {
    const parts = [...word.normalize("NFKC")].map((character) => {
      const code = character.codePointAt(0);
      if (/[ぁ-ゖ]/.test(character)) return `[${character}${String.fromCharCode(code + 0x60)}]`;
      if (/[ァ-ヶ]/.test(character)) return `[${character}${String.fromCharCode(code - 0x60)}]`;
      if (/[-‐-―−]/.test(character)) return "[\\-‐-―−]";
      // In a shard's JSON, a quotation mark or a backslash has a backslash in front.
      return `${/["\\]/.test(character) ? "\\\\?" : ""}\\u{${code.toString(16)}}`;
    });
    return new RegExp(parts.join(" ?"), "iu");
  }

  function hasWords(text, words) {
    const plain = words.length ? text.normalize("NFKC") : text;
    return words.every((word) => word.test(plain));
  }

  function isMatch([own, title, area, details], { wanted, words }) {
    if (!wanted.every((tag) => own.includes(tag.number))) return false;
    return !words.length || hasWords([title, area, ...Object.values(details)].join("\n"), words);
  }

  // The matches of each shard that may have some, in order.
  async function* matches({ wanted, words }) {
    if (wanted.includes(undefined)) return;
    const masks = wanted.map((tag) => BigInt(tag.shards));
    const numbers = [...Array(shardCount).keys()].filter((n) => masks.every((mask) => (mask >> BigInt(n)) & 1n));
    const ahead = [];
    while (numbers.length || ahead.length) {
      ahead.push(...numbers.splice(0, LOAD_AHEAD - ahead.length).map(load));
      const json = await ahead.shift();
      if (hasWords(json, words)) yield JSON.parse(json).filter((entry) => isMatch(entry, { wanted, words }));
    }
  }

  // Showing

  function sourceLink(url) {
    if (!/^https?:\/\//i.test(url)) return element("span", {}, url);
    return element("a", { href: url, rel: "nofollow noopener noreferrer" }, url.replace(/^https?:\/\//i, ""));
  }

  function card([[kindTag], title, area, details, sources, status]) {
    const kind = tags[kindTag].value;
    const facts = Object.entries(details).map(([name, value]) =>
      element("div", {}, element("dt", {}, name.replaceAll("_", " ")), element("dd", {}, String(value))),
    );
    const item = element(
      "li",
      {},
      element("p", { className: "kicker" }, element("b", {}, kind), area, status === "current" ? "" : element("i", {}, status)),
      element("h2", {}, title),
      element("dl", {}, ...facts),
      element("p", { className: "source" }, sourceLink(sources[0])),
    );
    if (sources.length > 1) {
      const count = sources.length - 1;
      const summary = element("summary", {}, `${count.toLocaleString("en")} more source${count > 1 ? "s" : ""}`);
      const others = element("details", { className: "source" }, summary);
      const reveal = () => sources.slice(1).forEach((url) => others.append(sourceLink(url)));
      others.addEventListener("toggle", reveal, { once: true });
      item.append(others);
    }
    item.dataset.kind = kind;
    return item;
  }

  async function showMore(view) {
    more.hidden = true;
    for (let room = PAGE_SIZE; ; ) {
      const shown = view.waiting.splice(0, room);
      list.append(...shown.map(card));
      room -= shown.length;
      if (view.waiting.length) return void (more.hidden = false);
      const { value, done } = await view.feed.next();
      if (done || view !== current) return;
      view.waiting = value;
    }
  }

  async function count(view) {
    let total = 0;
    for await (const found of matches(view)) {
      if (view !== current) return;
      total += found.length;
      tally.textContent = `${total.toLocaleString("en")} so far…`;
    }
    if (view !== current) return;
    tally.textContent = total ? `${total.toLocaleString("en")} record${total > 1 ? "s" : ""}` : "Nothing matches";
    tally.ariaBusy = "false";
  }

  function showFilters(choices) {
    const labels = [...choices].map(([facet, value]) =>
      facet === "q" ? `“${value}”` : (tagsByName.get(`${facet}=${value}`)?.label ?? value),
    );
    heading.textContent = labels.join(" · ") || "All records";
    document.title = `${heading.textContent} · Tadoru`;
    const chips = [...choices.keys()].map((facet, index) => {
      const rest = new URLSearchParams(choices);
      rest.delete(facet);
      return element("a", { href: `list.html#${rest}`, title: "Remove this filter" }, `${labels[index]} ×`);
    });
    filters.replaceChildren(...chips);
  }

  // A search from another page arrives as "?q="; everything else is after the "#".
  function readChoices() {
    const choices = new URLSearchParams(location.hash.slice(1) || location.search);
    if (!choices.get("q")?.trim()) choices.delete("q");
    return choices;
  }

  function fail(error) {
    tally.textContent = `This list is incomplete: ${error.message}.`;
    tally.ariaBusy = "false";
  }

  function open() {
    const choices = readChoices();
    const query = choices.get("q") ?? "";
    const view = (current = {
      wanted: [...choices].filter(([facet]) => facet !== "q").map((choice) => tagsByName.get(choice.join("="))),
      words: query.split(/\s+/).filter(Boolean).map(wordPattern),
      waiting: [],
    });
    view.feed = matches(view);
    searchForm.elements.q.value = query;
    showFilters(choices);
    list.replaceChildren();
    tally.textContent = "Looking…";
    tally.ariaBusy = "true";
    Promise.all([showMore(view), count(view)]).catch(fail);
  }

  function searchWithin(event) {
    event.preventDefault();
    const choices = readChoices();
    choices.set("q", searchForm.elements.q.value);
    location.hash = choices;
  }

  return {
    start(count, rows) {
      shardCount = count;
      tags = rows.map(([facet, value, label, shards], number) => ({ facet, value, label, shards, number }));
      tagsByName = new Map(tags.map((tag) => [`${tag.facet}=${tag.value}`, tag]));
      addEventListener("hashchange", open);
      searchForm.addEventListener("submit", searchWithin);
      more.addEventListener("click", () => showMore(current).catch(fail));
      // Any sooner, and the shards would keep the page itself loading.
      addEventListener("load", open);
    },
    shard(number, json) {
      loading.get(number)?.resolve(json);
    },
  };
})();

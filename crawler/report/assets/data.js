// Loads the files in data/, which catalog.py describes. Each is a script that calls receive().
"use strict";

const KEPT_IN_MEMORY = 200_000; // records; a larger report reads its files again when it needs them
const FILES_AT_ONCE = 8;

const summary = {};
const columns = {}; // by name: {values, codes}. Record n has the value values[codes[n]].
const files = new Map();
const received = new Map();

const numbersBelow = (count) => new Array(count).fill(0).map((_, number) => number);
const isSmall = () => summary.size <= KEPT_IN_MEMORY;

function receive(name, data) {
  received.set(name, data);
}

function load(name, { keep = true } = {}) {
  if (files.has(name)) return files.get(name);
  const file = new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = `data/${name}.js?${document.documentElement.dataset.edition}`;
    script.onload = script.onerror = () => {
      const data = received.get(name);
      received.delete(name);
      script.remove();
      if (!data || !keep) files.delete(name);
      if (data) resolve(data);
      else reject(new Error(WORDS.missing(`data/${name}.js`)));
    };
    document.head.append(script);
  });
  files.set(name, file);
  return file;
}

// Runs a task on first use and shares its result. One that failed is tried again.
function once(task) {
  let result;
  return () =>
    (result ??= task().catch((error) => {
      result = undefined;
      throw error;
    }));
}

const loadIndex = once(async () => {
  const numbers = numbersBelow(Math.ceil(summary.size / summary.perIndexFile));
  const parts = await Promise.all(numbers.map((number) => load(`index-${number}`, { keep: false })));
  parts.forEach((part, number) => {
    for (const [name, { values, codes }] of Object.entries(part)) {
      const column = (columns[name] ??= { values: [], codes: new Uint32Array(summary.size) });
      const known = column.values.length;
      column.codes.set(
        codes.map((code) => code + known),
        number * summary.perIndexFile,
      );
      column.values = column.values.concat(values);
    }
  });
});

const columnNamed = (name) => columns[name] ?? { values: [], codes: [] }; // an empty report has none
const valueAt = (name, position) => columns[name].values[columns[name].codes[position]];

// Calls visit(record, index) for the record at each of the positions, file by file.
async function visitRecords(positions, visit) {
  const byFile = new Map();
  positions.forEach((position, index) => {
    const number = Math.floor(position / summary.perFile);
    if (!byFile.has(number)) byFile.set(number, []);
    byFile.get(number).push(index);
  });
  const waiting = byFile.entries();
  const work = async () => {
    for (const [number, indexes] of waiting) {
      const records = await load(`records-${number}`, { keep: isSmall() });
      for (const index of indexes) visit(records[positions[index] % summary.perFile], index);
    }
  };
  await Promise.all(numbersBelow(FILES_AT_ONCE).map(work));
}

async function recordsAt(positions) {
  const records = new Array(positions.length);
  await visitRecords(positions, (record, index) => (records[index] = record));
  return records;
}

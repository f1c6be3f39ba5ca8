// Finds the records that hold every word of a query, whatever its width, case, kana, accents and variant characters.
"use strict";

const NOT_SEARCHED = new Set(["id", "kind", "status", "change", "sources", "category", "recurrence", "salary_period"]);
const ADDRESS_FIELDS = ["address", "normalized_address", "location"];
const PHONE_OR_POSTAL_CODE = /^[〒+(\s]*(?:\d[-ー().\s]*){7,}$/;

const searchTexts = []; // by position
let searchTextsRead = 0;
let spelling;
let lastSearch = {};

// What a character stands for: hiragana for katakana, 髙 for 高, ヶ for ケ.
function readSpelling() {
  const plain = new Map();
  for (const [first, ...others] of summary.variants.split(" ")) others.forEach((other) => plain.set(other, first));
  for (let code = "ぁ".charCodeAt(0); code <= "ゖ".charCodeAt(0); code++) {
    const katakana = String.fromCharCode(code + 0x60);
    plain.set(String.fromCharCode(code), plain.get(katakana) ?? katakana);
  }
  return { plain, pattern: new RegExp(`[${[...plain.keys()].join("")}]`, "gu") };
}

const oneWidth = (text) => text.normalize("NFKC").replace(/[‐-―−─━]/g, "-");

// Letters and numbers, with only the signs that tell things apart: the dash in 1-2, C++ and C#.
function fold(text) {
  spelling ??= readSpelling();
  return oneWidth(text)
    .toLowerCase()
    .replace(/[à-ɏ]/g, (letter) => letter.normalize("NFD")[0])
    .replace(spelling.pattern, (character) => spelling.plain.get(character))
    .replace(/[^\p{L}\p{N}\n+#-]+|(?<![\d〇一二三四五六七八九十])-/gu, "");
}

const digitsOf = (text) => oneWidth(text).replace(/\D/g, "");

function searchText(record, areas) {
  const values = areas.flatMap(([region, municipality]) => [regionName(region), municipality ?? ""]);
  for (const name in record) {
    if (!NOT_SEARCHED.has(name) && typeof record[name] !== "number") values.push(record[name]);
  }
  if (record.category) values.push(wordFor(WORDS.categories, String(record.category)));
  const addresses = [...new Set(ADDRESS_FIELDS.map((name) => record[name] ?? ""))].join("\n");
  const apart = withStreetWords(addresses).replace(/(?<=\p{Nd})[ \u3000]+(?=\p{Nd})/gu, "-"); // 1-2-3 4F is not 1-2-34
  const numbers = [record.phone, record.postal_code].filter(Boolean).map((number) => digitsOf(String(number)));
  return [fold(values.join("\n")), addressForm(fold(`${apart}\n`)), ...numbers].join("\n");
}

const loadSearch = once(async () => {
  await loadIndex();
  searchTextsRead = 0;
  searchTexts.length = summary.size;
  await visitRecords(numbersBelow(summary.size), (record, position) => {
    searchTexts[position] = searchText(record, valueAt("areas", position));
    searchTextsRead++;
  });
});

// The ways to read a word. Each is a list of texts that must all be found.
function readingsOf(word) {
  const typed = fold(word);
  if (!typed) return [];
  const readings = [[typed], addressParts(fold(withStreetWords(word)))];
  if (PHONE_OR_POSTAL_CODE.test(word)) readings.push([digitsOf(word.replace(/^\+(?:81|1)?/, ""))]);
  return [...new Map(readings.map((texts) => [texts.join(" "), texts])).values()];
}

// For each position, whether its record matches. It needs loadSearch().
function search(query) {
  if (query !== lastSearch.query) {
    const typed = oneWidth(query).trim();
    const words = (PHONE_OR_POSTAL_CODE.test(typed) ? [typed] : typed.split(/[\s,、]+/)).map(readingsOf);
    const wanted = words.filter((readings) => readings.length);
    const isMatch = (text) =>
      wanted.every((readings) => readings.some((all) => all.every((one) => text.includes(one))));
    lastSearch = { query, matches: searchTexts.map((text) => wanted.length > 0 && isMatch(text)) };
  }
  return lastSearch.matches;
}

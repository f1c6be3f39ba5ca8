// One spelling for the ways in which people type an address.
"use strict";

const KANJI_DIGITS = "〇一二三四五六七八九";
const KANJI_NUMBER =
  /[〇一二三四五六七八九十百千]+(?=丁目|条|線|番[町丁地]|号)|(?<=丁目|番地?|\d-)[〇一二三四五六七八九十百千]+(?=番|-|$)/g;
const AFTER_LOT_NUMBER = /(?<=\d)(?:丁目|番地|番(?![町丁])|号|[ノー-])+/g;
const AREAS = /^(東京都|北海道|京都府|大阪府|\D{2,3}県(?=.))?(\D{1,4}郡(?=\D))?(\D{1,6}?市(?=\D))?(.*)$/;
const STREET_WORDS = {
  ...{ st: "street", ave: "avenue", rd: "road", blvd: "boulevard", dr: "drive", ln: "lane", ct: "court" },
  ...{ hwy: "highway", pkwy: "parkway", ste: "suite", n: "north", s: "south", e: "east", w: "west" },
};

function kanjiToNumber(kanji) {
  let [total, digits] = [0, 0];
  for (const character of kanji) {
    const unit = { 十: 10, 百: 100, 千: 1000 }[character];
    if (unit) [total, digits] = [total + (digits || 1) * unit, 0];
    else digits = digits * 10 + KANJI_DIGITS.indexOf(character);
  }
  return total + digits;
}

// Of folded text. 一丁目2番3号 becomes "1-2-3-": a dash ends each whole number, so that it is not found in 1-2-34.
const addressForm = (text) =>
  text
    .replace(KANJI_NUMBER, kanjiToNumber)
    .replace(/大?字/g, "")
    .replace(AFTER_LOT_NUMBER, "-")
    .replace(/\d(?=[^\d-])/g, "$&-");

const withStreetWords = (text) =>
  text.replace(/\b[a-z]{1,4}\b/gi, (word) => own(STREET_WORDS, word.toLowerCase()) ?? word);

// The prefecture, district, city and the rest are sought apart, since either side may leave out a district or a ward.
const addressParts = (word) => (AREAS.exec(word)?.slice(1) ?? [word]).filter(Boolean).map(addressForm);

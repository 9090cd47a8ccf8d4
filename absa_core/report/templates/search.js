// What a typed search finds in a sentence.
"use strict";

// Latin letters without their accents, each in its place: "cafe" finds "café".
const unaccented = (text) => text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize("NFD")[0]);

// A pattern for each word or "quoted phrase", for unaccented text. It matches whole words, unless it ends in *.
function searchPatterns(typed) {
  const LETTER = "[\\p{L}\\p{M}\\p{N}]";
  const isLetter = new RegExp(LETTER, "u");
  // These scripts put no spaces between words.
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
  const needsEdge = (character) => isLetter.test(character) && !unspaced.test(character);

  function literal(character) {
    if (/\s/.test(character)) return "\\s+";
    if ("'’".includes(character)) return "['’]";
    return `\\u{${character.codePointAt(0).toString(16)}}[\\u0300-\\u036f]*`;
  }

  return [...unaccented(typed.normalize()).matchAll(/["“”]([^"“”]+)["“”]?|[^\s"“”]+/g)].flatMap(([word, phrase]) => {
    const term = (phrase ?? word).trim().replace(/\s+/g, " ");
    // "wifi" and "wi-fi" find each other.
    const characters = [...term.replace(/\*$/, "").replace(/(?<=\p{L})-(?=\p{L})/gu, "")];
    if (!characters.length) return [];
    const before = needsEdge(characters[0]) ? `(?<!${LETTER})` : "";
    const after = term.endsWith("*") ? `${LETTER}*` : needsEdge(characters.at(-1)) ? `(?!${LETTER})` : "";
    return [new RegExp(before + characters.map(literal).join("-?") + after, "giu")];
  });
}

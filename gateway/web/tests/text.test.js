import assert from "node:assert/strict";
import test from "node:test";
import { curled, newParagraph, toggleEmphasis } from "../app/editor/typing.js";
import { UndoHistory } from "../app/editor/undo.js";
import { apply, changeBetween, moveSpans, wordChanges } from "../app/text/changes.js";
import { countWords, pointsBefore, unitsIn } from "../app/text/count.js";
import { stylesOf } from "../app/text/markup.js";
import { merge, settle } from "../app/text/merge.js";

function seeded(seed) {
  return (below) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
}

const pieces = ["the", "tide", "é", "🦑", " ", " ", " ", ".", "\n\n", "\n", "*"];
const randomText = (random, length) =>
  Array.from({ length: random(length) }, () => pieces[random(pieces.length)]).join("");

function randomChange(random, text, inserted = randomText(random, 4)) {
  const units = unitsIn(text);
  const points = [...text].length;
  const from = random(points + 1);
  return { from: units(from), to: units(Math.min(from + random(4), points)), text: inserted };
}

test("code points and UTF-16 offsets convert both ways", () => {
  const text = "a🦑b👩‍👩‍👧c";
  for (let point = 0; point <= [...text].length; point++) {
    const offset = unitsIn(text)(point);
    assert.equal(text.slice(0, offset), [...text].slice(0, point).join(""));
    assert.equal(pointsBefore(text, offset), point);
  }
});

test("words are counted as the server counts them", () => {
  assert.equal(countWords("The ferry—late again—left without her."), 7);
  assert.equal(countWords("— Stay here — said Oru."), 4);
});

test("changes lead from one text to the other", () => {
  const random = seeded(1);
  for (let round = 0; round < 2000; round++) {
    const [before, after] = [randomText(random, 40), randomText(random, 40)];
    assert.equal(apply(before, wordChanges(before, after)), after);
    assert.equal(apply(before, [changeBetween(before, after, random(after.length + 1))]), after);
  }
});

test("texts with nothing in common are one change", () => {
  const [before, after] = ["a ".repeat(20_000), "b,".repeat(20_000)];
  assert.deepEqual(wordChanges(before, after), [{ from: 0, to: before.length, text: after }]);
});

test("a span that survives changes still covers its text", () => {
  const random = seeded(2);
  let survivors = 0;
  for (let round = 0; round < 2000; round++) {
    const before = randomText(random, 40);
    const after = apply(before, [randomChange(random, before)]);
    const span = randomChange(random, before);
    for (const moved of moveSpans([span], wordChanges(before, after))) {
      assert.equal(after.slice(moved.from, moved.to), before.slice(span.from, span.to));
      survivors++;
    }
  }
  assert.ok(survivors > 1000);
});

test("a merge keeps what each side wrote", () => {
  const random = seeded(3);
  let conflicts = 0;
  for (let round = 0; round < 3000; round++) {
    const base = randomText(random, 60);
    const mine = apply(base, [randomChange(random, base, "MINE")]);
    const theirs = apply(base, [randomChange(random, base, "THEIRS")]);
    const merged = merge(base, mine, theirs);
    assert.match(settle(merged, "both"), /MINE[\s\S]*THEIRS|THEIRS[\s\S]*MINE/);
    assert.match(settle(merged, "mine"), /MINE/);
    assert.match(settle(merged, "theirs"), /THEIRS/);
    assert.equal(settle(merge(base, mine, base), "theirs"), mine);
    assert.equal(settle(merge(base, mine, mine), "both"), mine);
    conflicts += merged.some((piece) => typeof piece !== "string");
  }
  assert.ok(conflicts > 100 && conflicts < 2000, `${conflicts} conflicts`);
});

test("writing in a paragraph that the other side deleted is a conflict", () => {
  const merged = merge("One.\n\nTwo is here.\n\nThree.", "One.\n\nTwo is still here.\n\nThree.", "One.\n\nThree.");
  assert.ok(merged.some((piece) => piece.mine?.includes("Two is still here.")));
});

test("undo goes all the way back, and redo all the way forward", () => {
  const random = seeded(4);
  for (let round = 0; round < 500; round++) {
    const history = new UndoHistory();
    const start = randomText(random, 20);
    let text = start;
    for (let edits = random(12); edits > 0; edits--) {
      const change = randomChange(random, text);
      history.record(text, change, random(4) > 0);
      text = apply(text, [change]);
    }
    for (const [way, end] of [
      ["undo", start],
      ["redo", text],
    ]) {
      for (let change = history.step(way, text); change; change = history.step(way, text)) text = apply(text, [change]);
      assert.equal(text, end);
    }
  }
});

test("undo never takes back what somebody else wrote", () => {
  const random = seeded(5);
  for (let round = 0; round < 2000; round++) {
    const history = new UndoHistory();
    let text = randomText(random, 30);
    for (let edits = random(6); edits > 0; edits--) {
      const change = randomChange(random, text);
      history.record(text, change, false);
      text = apply(text, [change]);
    }
    const theirs = randomChange(random, text, "THEIRS");
    history.rebase([theirs]);
    text = apply(text, [theirs]);
    for (let change = history.step("undo", text); change; change = history.step("undo", text))
      text = apply(text, [change]);
    assert.match(text, /THEIRS/);
  }
});

test("emphasis is found where the server finds it", () => {
  const styled = (text) =>
    stylesOf(text)
      .filter(({ style }) => style !== "sign")
      .map(({ from, to, style }) => `${style} ${text.slice(from, to)}`);
  assert.deepEqual(styled("a *b* **c** d"), ["italic *b*", "bold **c**"]);
  assert.deepEqual(styled("2 * 3 * 4, \\*not\\*, ****, *open"), []);
  assert.deepEqual(styled("“*Never*,” she said.[^1]"), ["italic *Never*", "note [^1]"]);
});

test("keys keep the markup whole", () => {
  const after = (command, marked, ...rest) => {
    const [from, to] = [marked.indexOf("|"), marked.lastIndexOf("|")];
    const text = marked.replaceAll("|", "");
    return apply(text, [command(text, from, Math.max(from, to - 1), ...rest)]);
  };
  assert.equal(after(newParagraph, "*one| two*"), "*one*\n\n*two*");
  assert.equal(after(newParagraph, "*one|* two"), "*one*\n\ntwo");
  assert.equal(after(newParagraph, "one *|two*"), "one\n\n*two*");
  assert.equal(after(newParagraph, "> one| two"), "> one\n\n> two");
  assert.equal(after(toggleEmphasis, "one t|wo", "italic"), "one *two*");
  assert.equal(after(toggleEmphasis, "one| two\n\nthree |four", "bold"), "one **two**\n\n**three** four");
  assert.equal(after(toggleEmphasis, "one ***t|wo***", "italic"), "one **two**");
  assert.equal(after(toggleEmphasis, "one *|* two", "italic"), "one  two");
  assert.equal(curled("“Wait—”\n\n“No—", 13, '"'), "”");
  assert.equal(curled("„Nein“, sagt’s ", 15, '"'), '"');
});

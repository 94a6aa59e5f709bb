// The one pane that shows answers and menus. Unlike a command's output, it is stored nowhere.

const ID = "pii";
// What a terminal of 24 rows leaves above the prompt. More takes the whole window, where it scrolls.
const INLINE_ROWS = 6;

let content = { text: "" };
// The host keeps a list's state for as long as its key stays the same.
let shownSoFar = 0;

/** `choices` are `{ label, command }`. `field` is the hint of a text field. `onAnswer` gets either's result. */
export async function showPane($, shown) {
  content = shown;
  shownSoFar++;
  const rows =
    (shown.text.match(/.{1,76}/g)?.length ?? 1) + (shown.choices ? shown.choices.length + 1 : 0) + 1;
  const pane = { id: ID, title: "what the model sees", closeOnEscape: true, rows, columns: 100 };
  $.ui.invalidate("ui.render");
  if (rows > INLINE_ROWS) return $.ui.open({ ...pane, focus: true, placement: "full" });
  if (shown.onAnswer) return $.ui.open({ ...pane, focus: true });
  // Opened afresh, it leaves the keyboard with the prompt.
  await closePane($);
  return $.ui.open(pane);
}

export function closePane($) {
  return $.ui.close({ id: ID });
}

export function drawPane($, e) {
  const { Box, Input, Select, Text } = $.ui.resolve(e);
  const { text, choices = [], field, onAnswer } = content;
  const options = choices.map(({ label }) => ({ value: label }));
  const onSelect = (picked) => onAnswer(choices.find(({ label }) => label === picked).command);
  const value = options[0]?.value;
  const children = [
    Text({ children: [text] }),
    value &&
      Select({ key: `choice:${shownSoFar}`, label: "Choose", value, options, onSelect, autoFocus: true }),
    field && Input({ key: "text", placeholder: field, onSubmit: onAnswer, autoFocus: true }),
    Text({ dimColor: true, children: ["Esc closes this."] }),
  ];
  return Box({ flexDirection: "column", children: children.filter(Boolean) });
}

// The one pane that shows answers and menus. Unlike a command's output, it is stored nowhere.

const ID = "pii";
const MOST_ROWS = 30;

let content = { text: "" };

/** `choices` are `{ label, command }`. `field` is the hint of a text field. `onAnswer` gets either's result. */
export async function showPane($, shown) {
  content = shown;
  const rows = shown.text.split("\n").length + (shown.choices?.length ?? 0) + 3;
  const size = { rows: Math.min(rows, MOST_ROWS), columns: 100 };
  $.ui.invalidate("ui.render");
  if (shown.onAnswer) return $.ui.open({ id: ID, title: "pii", closeOnEscape: true, focus: true, ...size });
  // Opened afresh, it leaves the keyboard with the prompt.
  await closePane($);
  return $.ui.open({ id: ID, title: "pii", closeOnEscape: true, ...size });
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
    value && Select({ key: `choice:${value}`, label: "Choose", value, options, onSelect, autoFocus: true }),
    field && Input({ key: "text", placeholder: field, onSubmit: onAnswer, autoFocus: true }),
    Text({ dimColor: true, children: ["Esc closes this."] }),
  ];
  return Box({ flexDirection: "column", children: children.filter(Boolean) });
}

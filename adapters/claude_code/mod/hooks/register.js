// pii in Claude Code. Behind the gateway the mod only draws; with --no-gateway it masks and restores too.
// The host skips a hook that fails, so each one that protects has a `catch` that refuses or withholds.

import { forgetArguments, onCommand } from "./commands.js";
import { INSTALLATION } from "./installation.js";
import {
  onAttachedFile,
  onCommandArguments,
  onCommandDescription,
  onMention,
  onRow,
  onSystemPrompt,
  onToolDescription,
  withheld,
  withholdRow,
} from "./masking.js";
import { drawPane } from "./pane.js";
import { drawPlaced, onPrompt } from "./prompts.js";
import { drawValues, onClassifier, onToolCall } from "./restoring.js";
import { installation } from "./service.js";
import { drawState, watchState } from "./state.js";

const FAILED = "pii could not check this, so it was stopped. Run `pii doctor`.";
const COMMAND = {
  name: "pii",
  description: "See what was masked, mark a false alarm, or change the policy",
  argumentHint: "[never VALUE|always VALUE|try TEXT|pause|help]",
  immediate: true,
};

export function register(on) {
  on("session.start", async ($, e, next) => {
    await $.command.register(COMMAND);
    // A copy from the marketplace takes the installed one's place, and learns only now what it has to do.
    if (!INSTALLATION && (await installation($).catch(() => undefined))?.direct) {
      protect(on);
      $.ui.invalidate("command.describe");
    }
    if (e.isInteractive) $.clock.after(1, () => watchState($));
    return next(e);
  });
  on("ui.render", { component: "SessionMode" }, drawState);
  on("ui.render", { component: "Pane", requestId: "pii" }, drawPane);
  on("ui.render", { component: "Placed" }, drawPlaced);
  on("command.run", { command: "pii" }, onCommand).catch(() => ({ text: FAILED, isTextDisplayOnly: true }));
  on("session.append", { door: "command" }, forgetArguments).catch(withholdRow);
  on("prompt.submit", onPrompt).catch((_, e, next) => (next.called ? next(e) : { drop: FAILED }));
  if (INSTALLATION?.direct) protect(on);
}

function protect(on) {
  on("session.append", onRow).catch(withholdRow);
  on("prompt.attachment", { type: "file" }, onAttachedFile).catch(() => ({ text: withheld() }));
  on("prompt.mention", onMention).catch(() => ({ deny: FAILED }));
  on("prompt.compose", onSystemPrompt).catch(() => ({ sections: [] }));
  on("tool.describe", onToolDescription).catch(() => ({ description: withheld() }));
  on("command.describe", onCommandDescription).catch(() => ({ description: withheld() }));
  on("command.run", onCommandArguments).catch((_, e, next) => (next.called ? next(e) : { text: FAILED }));
  on("tool.call", onToolCall).catch((_, e, next) => (next.called ? next(e) : { deny: FAILED }));
  on("tool.judge", onClassifier).catch(() => ({ decision: "deny", reason: FAILED }));
  on(
    "ui.render",
    { component: ["UserMessage", "AssistantMessage", "ToolUse", "ToolResult", "AskUserQuestion"] },
    drawValues,
  );
}

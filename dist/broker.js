import {
  TOOLS
} from "./shared.js";

// preset/broker.ts
var name = "sisyphus-broker";
var inject = ["sisyphus", "tools", "systemPrompt"];
function apply(ctx) {
  ctx.sisyphus.mount(ctx, TOOLS);
}
export {
  apply,
  inject,
  name
};

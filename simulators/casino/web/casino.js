// A casino's page around the game. docs/players.md lists the messages that pass between them.

const POLL_MS = 500;
const MESSAGES_SHOWN = 8;

const byId = (id) => document.getElementById(id);
const frame = byId("game");
let state = await call("GET", "state");
let game = null;

async function call(method, path, fields) {
  const headers = { "Content-Type": "application/json" };
  const answer = await fetch(path, { method, headers, body: JSON.stringify(fields) });
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function money(cents, currency) {
  return (cents / 100).toLocaleString("en", { style: "currency", currency });
}

function account() {
  return state.accounts[byId("account").selectedIndex];
}

function describe({ fault, on, once }) {
  return `${once ? "The next" : "Every"} ${on ?? "call"}: ${fault.toLowerCase()}.`;
}

function roundRow({ player, currency, staked, won, finished }) {
  const cells = [player, money(staked, currency), money(won, currency), finished ? "ended" : "open"];
  return make("tr", ...cells.map((text) => make("td", text)));
}

function show(newState) {
  state = newState;
  byId("balance").value = money(account().cents, account().currency);
  byId("switches").replaceChildren(...state.switches.map((each) => make("li", describe(each))));
  byId("breaches").replaceChildren(...state.breaches.map((each) => make("li", each)));
  byId("rounds").replaceChildren(...state.rounds.map(roundRow));
  byId("open-rounds").textContent = `${state.open_rounds} open`;
}

function complain(error) {
  byId("notice").textContent = error.message;
}

function choose(name) {
  game = name;
  for (const button of byId("games").children) {
    button.ariaPressed = String(button.textContent === game);
  }
  frame.hidden = true;
  frame.src = "about:blank";
  const hint = state.games.length ? "Choose a table above." : "Start the casino with --table ID=URL.";
  byId("notice").textContent = game ? "" : hint;
  if (game) launch().catch(complain);
}

async function launch() {
  const { player, currency } = account();
  const locale = byId("locale").value;
  frame.src = (await call("POST", "launch", { player, currency, game, locale })).launch_url;
  frame.hidden = false;
}

function tell(name) {
  if (!frame.hidden) {
    frame.contentWindow.postMessage({ type: `croupier:${name}` }, new URL(frame.src).origin);
  }
}

function hear({ source, origin, data }) {
  if (source !== frame.contentWindow || origin !== new URL(frame.src).origin) return;
  const { type, ...fields } = data;
  byId("messages").prepend(make("li", [type, ...Object.values(fields)].join(" ")));
  byId("messages").children[MESSAGES_SHOWN]?.remove();
  if (type === "croupier:ready" && byId("stop").checked) tell("stop");
  if (type === "croupier:cashier") byId("cashier").showModal();
  if (type === "croupier:home") choose(null);
}

async function deposit({ submitter, target }) {
  const { player, currency } = account();
  const cents = Math.round(target.elements.sum.value * 100) * submitter.value;
  show(await call("POST", "deposit", { player, currency, cents }));
  tell("refresh_balance");
}

async function switchOn(event) {
  event.preventDefault();
  const { fault, on } = event.target.elements;
  const once = event.submitter.name === "once";
  show(await call("POST", "faults", { fault: fault.value, on: on.value || null, once }));
}

for (const name of state.games) {
  byId("games").appendChild(make("button", name)).addEventListener("click", () => choose(name));
}
for (const { player, currency } of state.accounts) {
  byId("account").add(new Option(`${player} (${currency})`));
}
for (const [name, words] of Object.entries(state.faults)) {
  byId("switch").elements.fault.add(new Option(words, name));
}
addEventListener("message", hear);
byId("account").addEventListener("change", () => choose(game));
byId("locale").addEventListener("change", () => choose(game));
byId("stop").addEventListener("change", ({ target }) => tell(target.checked ? "stop" : "resume"));
byId("to-cashier").addEventListener("click", () => byId("cashier").showModal());
byId("cashier").addEventListener("submit", (event) => deposit(event).catch(complain));
byId("switch").addEventListener("submit", (event) => switchOn(event).catch(complain));
byId("mend").addEventListener("click", () => call("DELETE", "faults").then(show, complain));
setInterval(() => call("GET", "state").then(show, complain), POLL_MS);
show(state);
choose(null);

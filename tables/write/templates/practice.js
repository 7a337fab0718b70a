// Practice mode. A pass asks each question of the chosen group once, the weightiest mostly first.

const buttons = [...element("answers").children];

let waiting = []; // The hands that are left in this pass
let asked = null; // The hand that awaits its answer

// Take up the game that is now on show.
function startPractice() {
  const hasAdded = game.questions.some((question) => question.group === "added");
  element("added-group").hidden = !hasAdded;
  if (!hasAdded && chosenGroup() === "added") element("groups").reset();
  showScore();
  startPass();
}

function chosenGroup() {
  return element("groups").elements.group.value;
}

function startPass() {
  waiting = [];
  dealNext();
}

function handsIn(group) {
  if (group === "missed") return missedHands();
  return game.questions.filter((question) => group === "all" || question.group === group).map(dealHand);
}

// A race of exponential clocks: each hand comes next with a chance in proportion to its weight.
function shuffleByWeight(hands) {
  return hands
    .map((hand) => ({ hand, time: -Math.log(1 - Math.random()) / hand.question.weight }))
    .sort((one, other) => one.time - other.time)
    .map(({ hand }) => hand);
}

function dealNext() {
  if (waiting.length === 0) waiting = shuffleByWeight(handsIn(chosenGroup()));
  asked = waiting.shift() ?? null;
  element("deal").hidden = asked === null;
  element("answers").hidden = asked === null;
  element("next").hidden = true;
  if (asked === null) {
    element("note").textContent = "";
    say(chosenGroup() === "missed" ? "No missed hand is left." : "There is no such hand.");
    return;
  }
  showHand(asked);
  for (const button of buttons) offer(button);
  say("What is your play?");
}

// The legal answers, the chart's first. A cost is against the chart's, so a better answer's is negative.
function pricedAnswers() {
  return asked.question.answers.map((answer, at) => ({ ...answer, cost: asked.deal.costs[at], isCharted: at === 0 }));
}

function answerOf(button) {
  return pricedAnswers().find((answer) => answer.action === button.value);
}

// An action keeps its place for the whole game, and is dimmed where it is not allowed.
function offer(button) {
  const isUsed = ({ answers }) => answers.some((answer) => answer.action === button.value);
  const answer = answerOf(button);
  button.hidden = !game.questions.some(isUsed);
  button.disabled = !answer;
  button.classList.toggle("not-allowed", !answer);
  button.classList.remove("chosen");
  button.querySelector("b").textContent = answer?.word ?? button.value;
  button.querySelector("small").textContent = button.getAttribute("aria-keyshortcuts");
}

function choose(button) {
  const answer = answerOf(button);
  const isRight = answer.cost <= 0 || Boolean(answer.tied);
  addToRecord(asked, isRight, answer.cost);
  say(isRight ? praise(answer) : correction(answer), isRight ? "right" : "wrong");
  button.classList.add("chosen");
  for (const each of buttons) revealGain(each);
  asked = null;
  showScore();
  element("next").hidden = false;
  element("next").focus({ preventScroll: true });
}

function praise(answer) {
  const [charted, ...others] = pricedAnswers();
  const beats = (better) =>
    `with these cards, ${better.word} beats ${charted.word} by ${formatBets(-better.cost)} bets`;
  // A simulated gain that is within its interval may be no gain.
  const isBetter = (other) => asked.deal.held && other.cost < -(other.halfWidth ?? 0);
  if (answer.isCharted) {
    const [best] = others.filter(isBetter).sort((one, other) => one.cost - other.cost);
    return best ? `Right by the chart, but ${beats(best)}.` : `Right: ${charted.word}.`;
  }
  if (isBetter(answer)) return `Right: ${beats(answer)}, though the chart says ${charted.word}.`;
  return `The chart says ${charted.word}, but to ${answer.word} is no mistake here.`;
}

function correction(answer) {
  const { answers, digits, byCards } = asked.question;
  const interval = answer.halfWidth ? `\u00a0±\u00a0${answer.halfWidth.toFixed(digits)}` : "";
  const cost = `${formatBets(answer.cost, digits)}${interval} bets ${byCards ? "with these cards" : "on average"}`;
  return `The chart says ${answers[0].word}. To ${answer.word} costs ${cost}.`;
}

// Write an amount to so many decimals, or to as many more as keep it from reading as nothing.
function formatBets(amount, digits = 3) {
  return amount.toFixed(amount ? Math.max(digits, Math.ceil(-Math.log10(amount))) : digits);
}

// Write on a button what its answer gains against the chart's.
function revealGain(button) {
  const answer = answerOf(button);
  button.disabled = true;
  if (answer) button.querySelector("small").textContent = formatGain(answer);
}

function formatGain({ isCharted, tied, cost }) {
  if (isCharted) return "✓";
  if (tied || cost === 0) return "tie";
  return (cost < 0 ? "+" : "-") + formatBets(Math.abs(cost));
}

function say(words, tone = "") {
  element("feedback").textContent = words;
  element("feedback").className = tone;
}

function showScore() {
  const { hands, right, cost } = readRecord();
  const lost = cost ? ` Mistakes cost about ${formatBets(cost)} bets.` : "";
  element("score").textContent = hands ? `${right} of ${hands} right.${lost}` : "";
  element("forget").hidden = !hands;
  element("missed-count").textContent = missedHands().length;
}

function forget() {
  if (!confirm("Forget this game's score and missed hands?")) return;
  writeRecord(BLANK_RECORD);
  startPractice();
}

function playByKey(event) {
  if (!document.body.classList.contains("practising") || hasModifier(event)) return;
  if (event.key === "Enter" && !element("next").hidden) {
    if (event.target.closest("button")) return; // Enter presses that button.
    event.preventDefault();
    dealNext();
    return;
  }
  const button = buttons.find((each) => each.getAttribute("aria-keyshortcuts") === event.key.toUpperCase());
  if (!asked || !button) return;
  event.preventDefault(); // Or a menu that has the focus would take H for "hit soft 17".
  button.click();
}

function showChosenView() {
  document.body.classList.toggle("practising", element("views").elements.view.value === "practice");
}

// The tab's history keeps the view and the group, so that a reload comes back to them.
function rememberView() {
  history.replaceState({ view: element("views").elements.view.value, group: chosenGroup() }, "");
}

function restoreView() {
  const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (isNewVisit || !history.state) return;
  element("views").elements.view.value = history.state.view;
  element("groups").elements.group.value = history.state.group;
  showChosenView();
}

for (const button of buttons) button.addEventListener("click", () => choose(button));
addEventListener("keydown", playByKey);
element("next").addEventListener("click", dealNext);
element("forget").addEventListener("click", forget);
element("groups").addEventListener("change", startPass);
element("groups").addEventListener("change", rememberView);
element("views").addEventListener("change", showChosenView);
element("views").addEventListener("change", rememberView);
addEventListener("hashchange", rememberView); // Each game of a sweep is an entry in the history.
restoreView();
rememberView();
startPractice();

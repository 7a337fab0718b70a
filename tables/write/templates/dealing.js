// Real cards for a question of practice, drawn from the game's shoe.
// A hand on the table is { question, deal, cards }. The deal gives ranks, as in "8,6", and costs.
// The cards are places in `game.shoe`: the dealer's, and then the player's.

function anyOf(items) {
  return items[Math.floor(Math.random() * items.length)];
}

function ranksIn(text) {
  return text ? text.split(",") : [];
}

function dealHand(question) {
  const deal = anyOf(question.deals);
  return { question, deal, cards: drawCards([...ranksIn(deal.dealer), ...ranksIn(deal.held)]) };
}

// Draw a card of each rank. None is drawn oftener than the shoe holds it.
function drawCards(ranks) {
  const copiesLeft = game.shoe.map((card) => card.copies);
  return ranks.map((rank) => {
    const place = pickByWeight(game.shoe.map((card, at) => (card.rank === rank ? copiesLeft[at] : 0)));
    copiesLeft[place] -= 1;
    return place;
  });
}

// Choose an index, with a chance in proportion to its weight.
function pickByWeight(weights) {
  let remaining = Math.random() * weights.reduce((sum, weight) => sum + weight);
  return weights.findIndex((weight) => {
    remaining -= weight;
    return remaining < 0;
  });
}

function showHand({ question, deal, cards }) {
  const faces = cards.map((place) => makeFaceUpCard(game.shoe[place]));
  const dealerCount = ranksIn(deal.dealer).length;
  element("upcard").replaceChildren(...faces.slice(0, dealerCount));
  if (question.hole) element("upcard").append(makeCard(question.hole, "hole"));
  element("dealer").textContent = question.hole || dealerCount > 1 ? `Dealer: ${question.upcard}` : "Dealer";

  const notes = [game.notes[question.block]];
  if (!deal.held) {
    element("held").replaceChildren(makeCard(question.hand, "total"));
    notes.push("This table does not say which cards play otherwise, so it deals totals. Solve it again for cards.");
  } else {
    element("held").replaceChildren(...faces.slice(dealerCount));
    if (question.block === "doubled") {
      element("held").lastChild.classList.add("for-double");
      notes.push("The double's card lies across.");
    }
  }
  element("hand").textContent = `Your hand: ${question.hand}`;
  element("note").textContent = notes.join(" ").trim();
}

function makeFaceUpCard({ face, suit, red }) {
  return makeCard(`${face}\n${suit}\ufe0e`, red ? "red" : "black"); // U+FE0E keeps the suit from being an emoji.
}

function makeCard(text, kind) {
  const card = document.createElement("span");
  card.className = `card ${kind}`;
  card.textContent = text;
  return card;
}

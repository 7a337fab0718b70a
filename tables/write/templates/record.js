// The record of practice: a score and the missed hands for each game, which the browser keeps.

const BLANK_RECORD = { hands: 0, right: 0, cost: 0, missed: [] };
const unstored = new Map(); // For a browser that is set to store nothing, or has no room left

function recordKey() {
  return `bjlab practice: ${game.rules}`;
}

// The record is read anew each time, since another tab may have added to it.
function readRecord() {
  if (unstored.has(recordKey())) return unstored.get(recordKey());
  try {
    return { ...BLANK_RECORD, ...JSON.parse(localStorage.getItem(recordKey())) };
  } catch {
    return BLANK_RECORD;
  }
}

function writeRecord(record) {
  try {
    localStorage.setItem(recordKey(), JSON.stringify(record));
    unstored.delete(recordKey());
  } catch {
    unstored.set(recordKey(), record);
  }
}

function cellName(question) {
  return `${question.hand} v ${question.upcard}`;
}

function dealName(deal) {
  return `${deal.held} v ${deal.dealer}`;
}

// Lay out a miss again, with the very cards that were missed. Give null if its cell is not asked.
// The page of another table of this game may have stored other cards, or only the cell's name.
function handOfMiss(miss) {
  const question = game.questions.find((each) => cellName(each) === (miss.cell ?? miss));
  if (!question) return null;
  const deal = question.deals.find((each) => dealName(each) === miss.deal);
  return deal ? { question, deal, cards: miss.cards, miss } : { ...dealHand(question), miss };
}

function missedHands() {
  return readRecord().missed.map(handOfMiss).filter(Boolean);
}

// Only a right answer to the same ranks clears a miss: other cards of its cell may play otherwise.
function addToRecord(hand, isRight, cost) {
  const record = readRecord();
  const miss = { cell: cellName(hand.question), deal: dealName(hand.deal), cards: hand.cards };
  const isThisHand = (other) =>
    (other.cell === miss.cell && other.deal === miss.deal) || JSON.stringify(other) === JSON.stringify(hand.miss);
  const otherMisses = record.missed.filter((other) => !isThisHand(other));
  writeRecord({
    hands: record.hands + 1,
    right: record.right + (isRight ? 1 : 0),
    cost: record.cost + (isRight ? 0 : cost),
    missed: isRight ? otherMisses : [...otherMisses, miss],
  });
}

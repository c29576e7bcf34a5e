export default {
  "help.title": "How to play",
  "help.coup.title": "The coup",
  "help.rows":
    "The shoe holds {decks} decks of 52 cards. An ace counts 1, a picture 10, and any other card its number. Two rows are dealt, Noir first and then Rouge, each until it totals 31 or more. The lower total wins.",
  "help.example":
    "Here Noir wins, 33 to 36. The very first card is red, not the winner’s colour, so Inverse wins too. The croupier names only Rouge and Couleur: “Rouge perd et la couleur”.",
  "help.betting.title": "Placing a slip",
  "help.confirm":
    "Choose a chip, place it on the layout, and press Confirm. Only a confirmed slip plays: dashed chips cost nothing and win nothing. Until betting closes you can change your slip, or clear it, and confirm again.",
  "help.limits": "Each bet is from {min} to {max}, in steps of {unit}.",
  "help.timed":
    "This table runs by the clock: {betting} s to bet and confirm, a pause of {pause} s, and {draw} s for the draw and the result.",
  "help.countdown":
    "The croupier opens betting. It closes after {betting} s, or sooner if the croupier calls “Rien ne va plus”.",
  "help.no_countdown": "Betting lasts from the croupier’s “Faites vos jeux” to “Rien ne va plus”.",
  "help.keys":
    "By keyboard: Tab moves, the arrows choose a chip, Enter or Space places it, and Delete takes a bet back.",
  "help.bets.title": "The bets",
  "help.red": "The Rouge row has the lower total.",
  "help.black": "The Noir row has the lower total.",
  "help.couleur": "The first card of the Noir row has the winning row’s colour.",
  "help.inverse": "That card has the other colour.",
  "help.apres": "The rows tie, on any total.",
  "help.exact": "The rows tie on the total that you name. This table offers {totals}.",
  "help.sides":
    "The first four are the even chances, and you may back opposite ones together. A bet on a tie needs an even chance on the same slip.",
  "help.ties.title": "When the rows tie",
  "help.push": "A tie on 32 to 40 returns each even chance, with its insurance.",
  "help.refait":
    "A tie on 31 is the refait. One row alone on 31 is an ordinary win. For each even chance you choose, under its chips, what a refait does:",
  "help.half.name": "Half",
  "help.half": "Half the stake is lost, and half comes back.",
  "help.insured.name": "Insured",
  "help.insured":
    "You pay {premium} of the stake with the bet, and a refait returns the whole stake. The premium is kept whether you win or lose.",
  "help.prison.name": "Prison",
  "help.prison":
    "The stake waits for the next coup that is not a tie, even if you leave. It comes back, without winnings, if its side wins, and is lost otherwise. Cashing out gives it up for half.",
  "help.pay.title": "Pay table",
  "pay.pays": "Pays",
  "pay.return": "Return to player",
  "help.return":
    "The return is the share of a bet’s cost that comes back on average. It is worked out exactly for the first coup of a fresh shoe.",
  "help.doubling.title": "No doubling up",
  "help.doubling":
    "If you lose three coups in a row on the even chances, at least doubling your stake each time, your next stake is capped at the third plus half. After 10, 20 and 40, it is at most 60.",
  "help.shoe.title": "The shoe",
  "help.cut": "The shoe is changed when a coup ends with {cut} cards or fewer left.",
  "help.continuous":
    "A continuous shuffler takes the cards back, so every coup starts from a full shoe.",
  "help.virtual":
    "The shoe is virtual. Before its first coup the table publishes a commitment: the SHA-256 of a secret salt and the cards in order. When the shoe ends the table reveals both, so that you can check that no card was moved.",
  "help.faults.title": "If something goes wrong",
  "help.errors":
    "A croupier or a card reader can make a mistake. When a card is in doubt the table pauses, takes no bets and stops its countdown until the cards have been checked. The cards on the felt decide.",
  "help.video":
    "The video runs behind the table, and can stall. Betting closes by the table’s clock, not the video’s.",
  "help.delay": "Cards and results are held back {delay} s to match it.",
  "help.void":
    "A void coup returns every stake and premium. If a supervisor corrects a coup, it is settled again and the difference goes to your balance, up or down.",
  "help.dropped": "A confirmed slip plays, and is paid, even if your connection drops.",
  "help.query":
    "To have a supervisor look at a coup, find it under My bets and choose “Query this coup”.",
};

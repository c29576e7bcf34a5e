export default {
  "help.title": "Règles du jeu",
  "help.coup.title": "Le coup",
  "help.rows":
    "Le sabot contient {decks} jeux de 52 cartes. L’as vaut 1, les figures 10, les autres cartes leur valeur. On tire deux rangées, Noir puis Rouge, chacune jusqu’à atteindre au moins 31. Le total le plus bas gagne.",
  "help.example":
    "Ici Noir gagne, 33 à 36. La toute première carte est rouge, donc pas de la couleur gagnante : Inverse gagne aussi. Le croupier ne nomme que Rouge et Couleur : « Rouge perd et la couleur ».",
  "help.betting.title": "Placer un ticket",
  "help.confirm":
    "Choisissez un jeton, placez-le sur le tableau et confirmez. Seul un ticket confirmé joue : les jetons en pointillé ne coûtent ni ne gagnent rien. Jusqu’à la clôture, vous pouvez modifier ou effacer votre ticket, puis confirmer à nouveau.",
  "help.limits": "Chaque mise va de {min} à {max}, par pas de {unit}.",
  "help.timed":
    "Cette table est chronométrée : {betting} s pour miser et confirmer, {pause} s de pause, puis {draw} s pour le tirage et le résultat.",
  "help.countdown":
    "Le croupier ouvre les mises. Elles sont closes après {betting} s, ou plus tôt s’il annonce « Rien ne va plus ».",
  "help.no_countdown":
    "On mise entre le « Faites vos jeux » et le « Rien ne va plus » du croupier.",
  "help.keys":
    "Au clavier : Tab pour se déplacer, les flèches pour choisir un jeton, Entrée ou Espace pour le placer, Suppr pour retirer une mise.",
  "help.bets.title": "Les mises",
  "help.red": "La rangée Rouge a le total le plus bas.",
  "help.black": "La rangée Noir a le total le plus bas.",
  "help.couleur": "La première carte de la rangée Noir est de la couleur de la rangée gagnante.",
  "help.inverse": "Cette carte est de l’autre couleur.",
  "help.apres": "Les rangées sont à égalité, quel que soit le total.",
  "help.exact": "Les rangées sont à égalité sur le total choisi. Cette table propose {totals}.",
  "help.sides":
    "Les quatre premières sont les chances simples ; on peut jouer ensemble des chances opposées. Une mise sur l’égalité exige une chance simple sur le même ticket.",
  "help.ties.title": "En cas d’égalité",
  "help.push": "Une égalité de 32 à 40 rend les mises des chances simples, assurance comprise.",
  "help.refait":
    "L’égalité à 31 est le refait. Une seule rangée à 31 est un gain ordinaire. Pour chaque chance simple, vous choisissez sous ses jetons l’effet d’un refait :",
  "help.half.name": "Moitié",
  "help.half": "La moitié de la mise est perdue, l’autre est rendue.",
  "help.insured.name": "Assurée",
  "help.insured":
    "Vous payez {premium} de la mise en plus, et le refait rend toute la mise. La prime reste acquise à la table, que vous gagniez ou perdiez.",
  "help.prison.name": "Prison",
  "help.prison":
    "La mise attend le prochain coup sans égalité, même si vous partez. Elle est rendue, sans gain, si son côté gagne, et perdue sinon. Un retrait total l’abandonne pour moitié.",
  "help.pay.title": "Table des gains",
  "pay.pays": "Paie",
  "pay.return": "Taux de retour",
  "help.return":
    "Le taux de retour est la part du coût d’une mise qui revient en moyenne. Il est calculé exactement pour le premier coup d’un sabot neuf.",
  "help.doubling.title": "Pas de martingale",
  "help.doubling":
    "Si vous perdez trois coups de suite sur les chances simples en doublant au moins à chaque fois, la mise suivante est limitée à la troisième augmentée de moitié. Après 10, 20 et 40, c’est 60 au plus.",
  "help.shoe.title": "Le sabot",
  "help.cut": "Le sabot est changé quand un coup se termine avec {cut} cartes restantes ou moins.",
  "help.continuous":
    "Un mélangeur continu reprend les cartes : chaque coup part d’un sabot complet.",
  "help.virtual":
    "Le sabot est virtuel. Avant son premier coup, la table publie une empreinte : le SHA-256 d’un sel secret et des cartes dans l’ordre. À la fin du sabot, elle dévoile les deux, et vous pouvez vérifier qu’aucune carte n’a bougé.",
  "help.faults.title": "En cas d’incident",
  "help.errors":
    "Un croupier ou un lecteur de cartes peut se tromper. En cas de doute sur une carte, la table s’interrompt, ne prend plus de mises et suspend son décompte jusqu’à la vérification. Les cartes sur le tapis font foi.",
  "help.video":
    "La vidéo est en retard sur la table, et peut se figer. Les jeux ferment à l’heure de la table, non à celle de la vidéo.",
  "help.delay": "Cartes et résultats sont retardés de {delay} s pour la suivre.",
  "help.void":
    "Un coup annulé rend toutes les mises et les primes. Si un superviseur corrige un coup, il est réglé à nouveau et la différence, en plus ou en moins, est portée à votre solde.",
  "help.dropped": "Un ticket confirmé joue, et est payé, même si votre connexion est coupée.",
  "help.query":
    "Pour faire examiner un coup par un superviseur, retrouvez-le dans Mes mises et choisissez « Contester ce coup ».",
};

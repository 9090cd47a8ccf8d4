# What the grouping knows of each language: closed word classes and its most general words, in
# lower case and without accents. None is of one domain. English adds those of text/english.py.
#
# fillers    change no complaint: "was really rude" is "rude"
# negators   deny the next word
# lacks      say that the next word is wanting: "needs salt"
# function_words  others that name nothing, but may change a complaint: "too"
# articles   often stand before a noun
# copulas    join a thing to an adjective
# good, bad  judge without saying why; the first of each names such reasons
# vague      name no cause either: "never coming back"
# opposites  the two ends of a scale, parted by |
en:
  stemmer: english
  adjectives_first: true
  fillers: >-
    do does did have has had 've 'll 's this that there kinda sorta slightly bit tad way totally
    completely definitely honestly simply truly seriously actually literally utterly overly
    unbelievably ridiculously insanely terribly horribly awfully especially particularly damn
    seem seems seemed felt
  lacks: lack lacks lacked lacking need needs needed missing wish wished less zero
  articles: "no this"
  good: >-
    good great nice fine ok okay alright best better excellent amazing awesome wonderful fantastic
    perfect perfection outstanding incredible superb fabulous phenomenal exceptional stellar decent
    solid lovely special spectacular terrific brilliant favorite favourite wow satisfied impress
    happy pleased love enjoy fan recommend
  bad: >-
    bad worse worst terrible horrible awful poor poorly lousy horrendous horrid atrocious dreadful
    abysmal appalling pathetic ridiculous unacceptable mediocre average meh subpar crap crappy shit
    shitty suck garbage trash joke disaster nightmare shame sad unfortunately sadly disappoint
    disappointment dissatisfied underwhelming overrated letdown unimpressive unimpressed unhappy
    upset annoying frustrating dislike hate regret complaint problem issue downside negative avoid
  vague: >-
    well top notch spot sub par let like care highly return back again anymore away stay go going
    went come coming bother waste worth buy try give get star rating review experience time thing
    place overall whole expect expectation hope desired left leave write home elsewhere somewhere
    anywhere next last soon life say sure think know want absolute total complete real
  opposites:
    - hot warm scalding boiling overheated stuffy | cold cool chilly freezing frozen lukewarm icy
    - big large huge giant oversized bulky baggy loose | small tiny tight skimpy cramped
    - long | short
    - high tall | low
    - heavy | light lightweight
    - thick | thin
    - wide | narrow
    - hard tough firm stiff crisp crispy crunchy | soft mushy limp soggy
    - wet moist damp watery soggy greasy oily | dry dried
    - loud noisy | quiet silent
    - bright | dark dim
    - fast quick quickly rushed hurried | slow slowly sluggish
    - early | late
    - strong | weak
    - full crowded packed busy | empty deserted
    - sweet sugary | sour bitter
    - salty spicy | bland
    - burnt burned overdone overcooked | raw underdone undercooked uncooked
    - expensive pricey overpriced | cheap
    - open | closed shut
    - old | new young
    - many | few
es:
  stemmer: spanish
  fillers: >-
    muy bastante tan algo super realmente totalmente y que se me nos le lo
  articles: el la los las un una unos unas mi su
  copulas: es son era eran fue fueron esta estan estaba estaban estuvo
  negators: "no nunca nada sin ni jamas nadie"
  function_words: demasiado demasiada mucho mucha mas de del en a al con por para pero
  lacks: poco poca falta faltaba
  good: buen bueno bien excelente genial perfecto mejor recomiendo recomendable gusto
  bad: mal malo peor pesimo horrible terrible fatal decepcion decepcionante
  vague: volver volvere experiencia lugar sitio
  opposites:
    - caliente calor | frio helado
    - grande enorme | pequeno escaso
    - rapido | lento
    - duro | blando
    - quemado | crudo
    - salado | soso
fr:
  stemmer: french
  fillers: tres assez vraiment si plutot super et que ne je nous on il a
  articles: le la les un une des du mon ma notre
  copulas: est sont etait etaient c'est c'etait
  negators: pas jamais rien sans aucun aucune ni
  function_words: trop beaucoup plus de en au aux avec pour dans sur mais
  lacks: peu manque manquait
  good: bon bonne bien excellent parfait top meilleur recommande
  bad: mauvais pire nul horrible decu decevant deception eviter fuir dommage
  vague: experience
  opposites:
    - chaud brulant | froid tiede glace
    - grand gros copieux | petit
    - rapide | lent long
    - dur | mou
    - brule | cru
    - sale | fade
de:
  stemmer: german
  fillers: sehr ziemlich wirklich total echt etwas extrem leider und ich wir es
  articles: der die das den dem ein eine einen mein meine unser
  copulas: ist sind war waren
  negators: nicht kein keine keinen nie niemals nichts ohne
  function_words: zu viel mehr genug in im mit von fur auf an am aber
  lacks: wenig kaum
  good: gut super toll prima perfekt empfehlen
  bad: schlecht schrecklich enttauscht enttauschend
  vague: wieder
  opposites:
    - heiß warm | kalt lauwarm
    - groß riesig | klein winzig
    - schnell | langsam
    - hart | weich
    - laut | leise
it:
  stemmer: italian
  fillers: molto davvero abbastanza veramente piuttosto che
  articles: il lo la i gli le un una uno
  copulas: e sono era erano
  negators: non mai niente nulla senza nessuno nessun
  function_words: troppo piu di da in a con per ma
  lacks: poco manca
  good: buono bene ottimo eccellente perfetto consiglio
  bad: pessimo male cattivo orribile deluso
  opposites: [caldo | freddo, grande | piccolo, veloce | lento]
pt:
  stemmer: portuguese
  fillers: muito bastante bem super realmente que
  articles: o a os as um uma meu minha
  copulas: e sao era eram foi estava estavam
  negators: nao nunca nada sem nem nenhum
  function_words: demais demasiado mais de do da em com por para mas
  lacks: pouco falta
  good: bom boa otimo excelente perfeito recomendo
  bad: ruim mau pessimo horrivel
  opposites: [quente | frio, grande | pequeno, rapido | lento]
nl:
  stemmer: dutch
  fillers: heel erg zeer echt best nogal en ik we
  articles: de het een mijn onze
  copulas: is zijn was waren
  negators: niet geen nooit niets zonder
  function_words: te veel meer genoeg in met van voor op aan maar
  lacks: weinig
  good: goed prima top perfect geweldig aanrader
  bad: slecht vreselijk teleurgesteld
  opposites: [heet warm | koud, groot | klein, snel | traag langzaam]

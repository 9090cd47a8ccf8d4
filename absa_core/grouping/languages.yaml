# What the grouping knows of each language: closed word classes and its most general words, in
# lower case and without accents. None is of one domain. English adds those of text/english.py.
#
# fillers    change no complaint: "was really rude" is "rude"
# hedges     pairs of words that only soften: "a little cold" is "cold", though "little" denies
# negators   deny the next word
# lacks      say that the next word is wanting: "needs salt"
# undeniers  end a denial before it reaches a word: "not only rude"
# linking    verbs that leave the fault to the next word: "looked old"
# measures   say how much, and of what only with a thing: "low", "short"
# numerals   one reviewer's figure makes a poor name
# excess     say that there is too much of it
# function_words  others that name nothing, but may change a complaint: "too"
# articles   often stand before a noun
# copulas    join a thing to an adjective
# good, bad  judge without saying why; the first of each names such reasons
# vague      name no cause either: "never coming back"
# troubles   names the varied complaints on one subject
# opposites  the two ends of a scale, parted by |. A scale has one name in all languages
en:
  stemmer: english
  troubles: "{} problems"
  adjectives_first: true
  hedges: [a little, kind of, sort of]
  fillers: >-
    do does did have has had 've 'll 's this that there kinda sorta slightly bit tad way totally
    completely definitely honestly simply truly seriously actually literally utterly overly
    unbelievably ridiculously insanely terribly horribly awfully especially particularly damn freaking fucking
    seem seems seemed felt
  lacks: lack lacks lacked lacking need needs needed missing wish wished less zero stop stops stopped quit unable
  linking: taste look feel
  undeniers: and only than for because if
  measures: long short low high last minute min hour hr hrs
  numerals: two three four five six seven eight nine ten fifteen twenty thirty forty fifty half
  excess: too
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
    bummed hell useless junk con beware yuck stupid pain ass fail drawback trouble fault mistake
    weird strange odd pissed wtf gross disgusting nasty blah lame
  vague: >-
    little well top notch spot sub par let like care highly return back again anymore away stay go going
    went come coming bother waste worth buy try give get star rating review experience time thing
    place overall whole expect expectation hope desired left leave write home elsewhere somewhere
    anywhere next last soon life say sure think know want absolute total complete real
    wish probably maybe take make deal thank purchase mind lack sometimes constantly
  opposites:
    heat: hot warm scalding boiling overheated stuffy | cold cool chilly freezing frozen lukewarm icy
    size: big large huge giant oversized bulky baggy loose | small tiny tight skimpy cramped
    length: long | short
    height: high tall | low
    weight: heavy | light lightweight
    thickness: thick | thin
    width: wide | narrow
    firmness: hard tough firm stiff crisp crispy crunchy | soft mushy limp soggy
    wetness: wet moist damp watery soggy greasy oily | dry dried
    loudness: loud noisy high | quiet silent low
    brightness: bright high | dark dim low
    speed: fast quick quickly rushed hurried | slow slowly sluggish
    timing: early | late
    strength: strong | weak
    crowding: full crowded packed busy | empty deserted
    sweetness: sweet sugary | sour bitter
    seasoning: salty spicy | bland
    cooking: burnt burned overdone overcooked | raw underdone undercooked uncooked
    price: expensive pricey overpriced high | cheap low
    opening: open | closed shut
    age: old | new young
    number: many | few
es:
  stemmer: spanish
  troubles: "problemas: {}"
  hedges: [un poco, un poquito]
  fillers: >-
    muy bastante tan algo super realmente totalmente y que se me nos le lo
  articles: el la los las un una unos unas mi su
  copulas: es son era eran fue fueron esta estan estaba estaban estuvo
  negators: "no nunca nada sin ni jamas nadie"
  function_words: poco poca demasiado demasiada mucho mucha mas de del en a al con por para pero
  excess: demasiado demasiada
  lacks: poco poca falta faltaba
  good: >-
    buen bueno bien excelente genial perfecto mejor recomiendo recomendable gusto correcto especial
  bad: >-
    mal malo peor pesimo horrible terrible fatal decepcion decepcionante decepcionado mediocre
    regular lamentable desastre verguenza lastima pena nefasto deficiente error problema
  vague: volver volvere volveremos volveria vuelvo repetir experiencia lugar sitio deja desear
  opposites:
    heat: caliente calor | frio fria helado tibio
    size: grande enorme | pequeno escaso
    speed: rapido | lento
    firmness: duro | blando
    cooking: quemado | crudo
    seasoning: salado | soso
fr:
  stemmer: french
  troubles: "problèmes : {}"
  hedges: [un peu, petit peu]
  fillers: >-
    tres assez vraiment si plutot super extremement franchement et que qu' qu ne n' n je j' j nous on
    il c' s' a ai avons ont avait y
  articles: le la l' les un une des du mon ma notre
  copulas: est sont etait etaient ete
  negators: pas jamais rien sans aucun aucune ni
  excess: trop
  function_words: peu quel quelle trop beaucoup plus de d' d l en au aux avec pour dans sur mais
  lacks: peu manque manquait
  good: bon bonne bien excellent parfait top meilleur recommande correct exceptionnel terrible
  bad: >-
    mauvais mal pire nul horrible decu decus decue decues decevant deception eviter fuir fuyez dommage
    mediocre moyen deplorable lamentable catastrophique inadmissible honte honteux bemol erreur
    probleme
  vague: experience retourner retournerai retournerons revenir reviendrai reviendrais hauteur interet
  opposites:
    heat: chaud chaude brulant | froid tiede glace glacee
    size: grand gros copieux | petit
    speed: rapide rapidement | lent lentement long
    firmness: dur | mou
    cooking: brule brulee | cru
    seasoning: sale salee | fade
de:
  stemmer: german
  troubles: "Probleme: {}"
  hedges: [ein bisschen, ein wenig]
  fillers: sehr ziemlich wirklich total echt etwas extrem leider und ich wir es
  articles: der die das den dem ein eine einen mein meine unser
  copulas: ist sind war waren
  negators: nicht kein keine keinen nie niemals nichts ohne
  excess: zu
  function_words: wenig kaum bisschen zu viel mehr genug in im mit von fur auf an am aber
  lacks: wenig kaum
  good: gut super toll prima perfekt empfehlen
  bad: schlecht schrecklich enttauscht enttauschend enttauschung katastrophe schade problem
  vague: wieder
  opposites:
    heat: heiß warm | kalt lauwarm
    size: groß riesig | klein winzig
    speed: schnell | langsam
    firmness: hart | weich
    loudness: laut | leise
it:
  stemmer: italian
  troubles: "problemi: {}"
  hedges: [un po, un poco]
  fillers: molto davvero abbastanza veramente piuttosto che
  articles: il lo la l' i gli le un una uno
  copulas: e sono era erano
  negators: non mai niente nulla senza nessuno nessun
  excess: troppo
  function_words: poco po troppo piu di da in a con per ma
  lacks: poco manca
  good: buono bene ottimo eccellente perfetto consiglio
  bad: pessimo male cattivo orribile deluso deludente delusione mediocre peccato problema
  opposites: {heat: caldo | freddo, size: grande | piccolo, speed: veloce | lento}
pt:
  stemmer: portuguese
  troubles: "problemas: {}"
  hedges: [um pouco]
  fillers: muito bastante bem super realmente que
  articles: o a os as um uma meu minha
  copulas: e sao era eram foi estava estavam
  negators: nao nunca nada sem nem nenhum
  excess: demasiado
  function_words: pouco demais demasiado mais de do da em com por para mas
  lacks: pouco falta
  good: bom boa otimo excelente perfeito recomendo
  bad: ruim mau pessimo horrivel decepcao decepcionante mediocre pena problema
  opposites: {heat: quente | frio, size: grande | pequeno, speed: rapido | lento}
nl:
  stemmer: dutch
  troubles: "problemen: {}"
  hedges: [een beetje]
  fillers: heel erg zeer echt best nogal en ik we
  articles: de het een mijn onze
  copulas: is zijn was waren
  negators: niet geen nooit niets zonder
  excess: te
  function_words: weinig beetje te veel meer genoeg in met van voor op aan maar
  lacks: weinig
  good: goed prima top perfect geweldig aanrader
  bad: slecht vreselijk teleurgesteld teleurstellend teleurstelling matig jammer probleem
  opposites: {heat: heet warm | koud, size: groot | klein, speed: snel | traag langzaam}

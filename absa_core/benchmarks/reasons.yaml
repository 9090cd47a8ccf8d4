# Complaints to plant, each in ten model-written wordings: `dev-laptop` in laptop reviews, and the
# other parts in restaurant reviews. The grouping is never tuned on `test`.
dev:
  hair in the food:
    - I found a hair in my soup.
    - There was a hair in the pasta.
    - A long black hair was baked into my pizza.
    - My wife pulled a hair out of her salad.
    - Hair in my food, gross.
    - We discovered someone's hair on the plate.
    - The burger came with a hair in it.
    - Halfway through the rice I bit into a strand of hair.
    - Found hair in our appetizer.
    - There were two hairs stuck in my sandwich.
  card machine down:
    - The card machine was broken.
    - Their card reader was down again.
    - The credit card machine wasn't working.
    - We couldn't pay by card because the terminal was out of order.
    - The card terminal kept failing.
    - Broken card reader, so we had to find an ATM.
    - Their payment system was down all night.
    - The card machine would not take any of our cards.
    - Annoyingly the credit card reader did not work.
    - They could not process cards as the machine had crashed.
  dirty restroom:
    - The restroom was filthy.
    - The bathrooms were really dirty.
    - The toilets had not been cleaned in days.
    - Disgusting bathroom.
    - The ladies room was a mess.
    - Their washroom was gross and grimy.
    - The restrooms were not clean at all.
    - Someone needs to clean the bathroom.
    - The men's room was nasty.
    - I have never seen such a dirty toilet.
  lost reservation:
    - They lost our reservation.
    - Our booking was nowhere to be found.
    - The hostess had no record of our reservation.
    - They gave away the table we had reserved.
    - Our reservation was not honored.
    - They forgot about our booking.
    - Somehow our reservation had disappeared.
    - They cancelled our reservation without telling us.
    - The host couldn't find my reservation.
    - They messed up our reservation.
  freezing room:
    - The dining room was freezing.
    - It was so cold inside that we kept our coats on.
    - The air conditioning was way too cold.
    - The restaurant was freezing cold.
    - We shivered under the AC all through dinner.
    - The room was uncomfortably chilly.
    - It was like an icebox in there.
    - Far too cold in the dining area.
    - The AC was blasting and we were freezing.
    - The place was really drafty and cold.
  flies:
    - There were flies everywhere.
    - Flies kept landing on our food.
    - We spent the meal swatting flies.
    - The place was full of fruit flies.
    - Too many flies buzzing around the table.
    - A fly was floating in my drink.
    - Flies all over the counter, yuck.
    - They have a serious fly problem.
    - Little flies swarmed around the bar.
    - I could not eat because of all the flies.
  watery drinks:
    - The cocktails were watered down.
    - My margarita was mostly water.
    - The drinks were really weak.
    - There was hardly any alcohol in my drink.
    - Weak, watery cocktails.
    - They water down the drinks.
    - My mojito tasted diluted.
    - The mixed drinks had no liquor in them.
    - Our drinks were all ice and no booze.
    - The bartender pours very weak drinks.
  stale bread:
    - The bread was stale.
    - They brought us day-old bread.
    - The rolls were hard and stale.
    - My sandwich came on dry, old bread.
    - Stale bread, really?
    - The baguette was rock hard.
    - The bread was not fresh.
    - The bun had gone stale.
    - Our bread basket tasted days old.
    - The bread was as hard as a brick.
  wrong order:
    - They got our order wrong.
    - I was given the wrong dish.
    - They brought me something I did not order.
    - Our order was mixed up with another table's.
    - Wrong order again!
    - The waiter brought the wrong food.
    - My order came out incorrect.
    - They messed up my order twice.
    - I opened the bag and it was someone else's order.
    - The kitchen sent out the wrong entree.
  added tip:
    - They added a tip to the bill without asking.
    - A gratuity was sneaked onto our check.
    - There was a hidden service charge on the bill.
    - They automatically add 20% gratuity, which is unfair.
    - I hate that the tip is forced on you.
    - Nobody told us about the mandatory gratuity.
    - The bill had a surprise service fee.
    - They tacked on an automatic tip for two people.
    - We were charged an 18% gratuity with no warning.
    - Beware of the sneaky gratuity on the bill.
dev-2:
  wobbly chairs:
    - My chair was wobbly.
    - The chairs were rickety and about to collapse.
    - I was given a broken chair.
    - Our seats wobbled all through the meal.
    - The stool I sat on had a loose leg.
    - Half of the chairs are falling apart.
    - Wobbly, unsafe chairs.
    - My husband's chair broke under him.
    - They really need to fix those shaky chairs.
    - The chair rocked every time I moved, so annoying.
  no wifi:
    - The wifi did not work.
    - Their wifi kept dropping.
    - I could not connect to the wifi at all.
    - The internet was down the whole time.
    - Sadly the free wifi is useless.
    - The wireless connection was terribly unreliable.
    - No working wifi, which is a pain.
    - The wifi cut out every few minutes.
    - We never managed to get online on their network.
    - Broken wifi again.
  smells of sewage:
    - The place smelled like sewage.
    - There was a foul odor in the dining room.
    - It stank of drains inside.
    - A horrible smell hit us at the door.
    - The whole restaurant reeked.
    - The stench from the kitchen put us off our food.
    - It smelled awful in there.
    - Our corner had a nasty sewer smell.
    - I could not stand the smell of the room.
    - The dining area smells bad.
  food poisoning:
    - I got food poisoning.
    - We were both sick all night after eating here.
    - The oysters made me violently ill.
    - I threw up an hour after dinner.
    - My son had an upset stomach for two days afterwards.
    - This place gave me food poisoning.
    - I ended up vomiting from the shrimp.
    - Everyone at our table got sick.
    - The meal left me with terrible stomach cramps.
    - Ate here on Friday and was ill all weekend.
  closed early:
    - They closed early.
    - The kitchen had shut an hour before the posted time.
    - We arrived during opening hours and the doors were locked.
    - They were closed although the website said open.
    - Closed at eight when the sign says ten!
    - We were turned away because they decided to close early.
    - The posted hours are wrong, it was already closed.
    - I drove all the way there only to find it closed.
    - They stopped serving well before closing time.
    - Annoyingly they shut early without notice.
  dirty cutlery:
    - The silverware was dirty.
    - My fork had dried food on it.
    - There was lipstick on my glass.
    - The plates had not been washed properly.
    - We got greasy, stained cutlery.
    - Dirty forks and knives.
    - I had to ask twice for a clean spoon.
    - The utensils were filthy.
    - My knife was crusted with old food.
    - The glasses were smudged and unclean.
  sold out:
    - They were out of half the menu.
    - Everything we wanted was sold out.
    - They had run out of the special by seven.
    - Unfortunately they ran out of ribs.
    - Three dishes we asked for were unavailable.
    - How do you run out of rice?
    - Most of the desserts were already sold out.
    - They were out of my first and second choice.
    - It is annoying that they always run out of things.
    - Half the items on the menu were not available.
  flat soda:
    - The soda was flat.
    - My coke had no fizz.
    - Flat beer, no bubbles at all.
    - The soft drinks had lost their carbonation.
    - They served me a flat Sprite.
    - The sparkling water was completely flat.
    - Our sodas tasted flat and syrupy.
    - The fountain drinks were not carbonated.
    - My ginger ale had gone flat.
    - The cola was flat and stale.
  coupon refused:
    - They refused our coupon.
    - They would not honor the Groupon.
    - Our voucher was rejected.
    - The manager would not accept my gift card.
    - They did not apply the discount from the coupon.
    - We were told the coupon was no longer valid, which was a lie.
    - They don't honor their own coupons.
    - My gift certificate was turned down.
    - The cashier refused to take the voucher.
    - Coupon not accepted, very annoying.
  mice:
    - We saw a mouse run across the floor.
    - There was a rat in the dining room.
    - This place has mice.
    - A mouse ran under our table, disgusting.
    - I spotted rat droppings by the counter.
    - They have a rodent problem.
    - Rats on the patio, never again.
    - A dead mouse was lying in the corner.
    - The place is infested with mice.
    - I screamed when a rat ran past my foot.
dev-laptop:
  broken hinge:
    - The hinge broke.
    - The left hinge cracked after a month.
    - One of the hinges snapped when I opened the lid.
    - The hinges are loose and flimsy.
    - The lid came away from its hinge.
    - Broken hinge within weeks.
    - The screen hinge has fallen apart.
    - My hinge gave out and now the lid won't close.
    - The plastic around the hinge split.
    - Terrible hinges that break easily.
  blurry webcam:
    - The webcam is blurry.
    - The camera picture is very grainy.
    - I look fuzzy on every video call.
    - Webcam quality is poor.
    - The built-in camera gives a dark, noisy image.
    - Grainy webcam.
    - The front camera cannot focus.
    - Video from the webcam is pixelated.
    - The camera is too low in resolution for meetings.
    - My colleagues complain that my camera is blurry.
  damaged box:
    - The box arrived crushed.
    - The packaging was torn open.
    - It came in a badly damaged box.
    - The carton was dented and wet on delivery.
    - The package was smashed when it got here.
    - Damaged packaging.
    - The courier left a ripped box at my door.
    - There was a big hole in the shipping box.
    - The outer box was all beaten up.
    - My parcel showed up battered.
  bluetooth drops:
    - Bluetooth keeps disconnecting.
    - My bluetooth headphones drop out all the time.
    - The bluetooth connection is unstable.
    - It loses the bluetooth link every few minutes.
    - Bluetooth will not stay paired.
    - I cannot pair anything over bluetooth.
    - The bluetooth cuts out constantly.
    - Flaky bluetooth.
    - My wireless earbuds keep getting disconnected.
    - Bluetooth devices randomly stop connecting.
  electric shock:
    - The case gives me electric shocks.
    - I got a shock from the metal body.
    - It zaps me when it is plugged in.
    - There is a nasty tingling current on the palm rest.
    - The chassis shocked me twice.
    - Electric shock while charging, dangerous.
    - I feel current leaking through the body.
    - Touching the lid gives a painful static shock.
    - It has an earthing problem and shocks my hands.
    - My daughter was zapped by the casing.
  peeling paint:
    - The paint is peeling off.
    - The coating started to flake after a month.
    - The finish rubs off at the corners.
    - Paint chipped off the lid.
    - The colour has worn away on the palm rest.
    - Peeling paint already.
    - The rubber coating is coming off.
    - The silver finish scratches and peels.
    - Flakes of paint come off on my hands.
    - The cheap paint wore off quickly.
  dead pixels:
    - The screen has dead pixels.
    - There is a dead pixel in the middle of the display.
    - Mine came with three stuck pixels.
    - Several pixels are burnt out.
    - An annoying bright dot is stuck on the screen.
    - Dead pixels out of the box.
    - The panel developed a cluster of dead pixels.
    - I found a bad pixel on day one.
    - There are tiny black spots on the display.
    - The display is ruined by defective pixels.
  fingerprint reader:
    - The fingerprint reader does not work.
    - The fingerprint sensor never recognises me.
    - Fingerprint login fails most of the time.
    - It cannot read my fingerprint.
    - The finger scanner stopped working.
    - Unreliable fingerprint sensor.
    - I have to try my finger five times to unlock it.
    - The fingerprint scanner is dead.
    - Fingerprint unlock is hit and miss.
    - The biometric reader keeps rejecting my print.
  no invoice:
    - I did not receive an invoice.
    - The invoice was missing from the box.
    - No bill came with the laptop.
    - The seller never sent the receipt.
    - They refuse to give me a tax invoice.
    - Still waiting for my invoice.
    - There was no receipt in the package.
    - Missing invoice, so I cannot claim it.
    - I could not download the invoice.
    - Invoice not provided.
  short power cord:
    - The power cord is too short.
    - The charging cable barely reaches the socket.
    - The charger's cord is ridiculously short.
    - I wish the power cable were longer.
    - Short charger cable.
    - The cord is not long enough to reach my desk.
    - You need an extension because the lead is so short.
    - The adapter cable is annoyingly short.
    - They supply a tiny power cord.
    - The length of the charging cord is inadequate.
dev-3:
  slippery floor:
    - The floor was slippery.
    - The floors were dangerously slick.
    - I nearly slipped on the wet floor.
    - Slippery, greasy floors.
    - The floor was so slimy that my shoes slid.
    - Someone should dry that slippery floor.
    - My mother slipped and fell on the tiles.
    - The floor by the bar was wet and slippery.
    - Their floors are always slick with grease.
    - It is hard to walk because the floor is so slippery.
  warm beer:
    - The beer was warm.
    - They served us lukewarm beer.
    - My beer was not cold.
    - Warm beer, really?
    - The draft beer came out at room temperature.
    - Our beers were tepid.
    - The bottled beer had not been chilled.
    - I hate warm beer and that is what I got.
    - The lager was unpleasantly warm.
    - Both pints were far too warm.
  burnt toast:
    - The toast was burnt.
    - My toast came out black.
    - They burned the toast.
    - Burnt toast again.
    - The toast was charred on both sides.
    - I was served scorched toast.
    - The toast was burned to a crisp.
    - My toast was so burnt that I could not eat it.
    - The bread was toasted until it was black.
    - Sadly the toast was overdone and bitter.
  wrong change:
    - They gave me the wrong change.
    - I was shortchanged by the cashier.
    - The cashier kept my change.
    - My change was five dollars short.
    - The server never brought back our change.
    - They shorted me on my change.
    - I got incorrect change.
    - We were short-changed again.
    - Count your change, because mine was wrong.
    - The waiter pocketed the change without asking.
  no wheelchair access:
    - There is no wheelchair access.
    - The place is not wheelchair accessible.
    - Getting a wheelchair inside is impossible.
    - There is no ramp at the entrance.
    - Wheelchair access is a nightmare.
    - My father could not get his wheelchair up the steps.
    - Terrible access for disabled guests.
    - We struggled for ten minutes to get the wheelchair in.
    - They really need a ramp for wheelchairs.
    - Not handicap accessible at all.
  ants:
    - There were ants on the table.
    - Ants were crawling all over the counter.
    - I found an ant in my salad.
    - The place has an ant problem.
    - Ants everywhere, disgusting.
    - We saw a trail of ants along the wall.
    - The sugar bowl was full of ants.
    - Tiny ants kept crawling onto my plate.
    - This restaurant is infested with ants.
    - A dead ant was floating in my water.
  tough steak:
    - The steak was tough.
    - My steak was like shoe leather.
    - The sirloin was too chewy to eat.
    - Tough, gristly steak.
    - I could hardly cut my steak.
    - The steak was not tender at all.
    - They served a rubbery ribeye.
    - My husband's steak was very chewy.
    - The beef was tough and stringy.
    - The steak was so tough that my jaw hurt.
  phone not answered:
    - Nobody answers the phone.
    - I called five times and no one picked up.
    - They never answer the phone.
    - It is impossible to reach them by phone.
    - The phone just rings and rings.
    - My calls went unanswered.
    - They left me on hold and then hung up.
    - They never returned my call.
    - Good luck getting anyone on the phone.
    - Why does no one ever pick up the phone?
  leaking containers:
    - The takeout containers leaked.
    - The soup leaked all over the bag.
    - Sauce had spilled everywhere inside the bag.
    - Leaky containers ruined my car seat.
    - The lid was loose and the curry leaked out.
    - Our delivery arrived leaking.
    - The container was cracked and dripping.
    - Half of my broth spilled in the delivery bag.
    - Their flimsy boxes always leak.
    - Everything leaked on the way home.
  cigarette smoke:
    - The patio reeked of cigarette smoke.
    - There was too much cigarette smoke.
    - Smokers ruined our meal.
    - We were choking on secondhand smoke.
    - The place smells of cigarettes.
    - Cigarette smoke kept drifting to our table.
    - I left with my clothes stinking of smoke.
    - It is far too smoky in the bar.
    - They let people smoke right by the door, which is awful.
    - The smoke from the next table was unbearable.
test:
  charged twice:
    - They charged my card twice.
    - I was double charged for our meal.
    - We got billed twice for the same dinner.
    - My credit card was charged two times.
    - There was a duplicate charge on my statement.
    - They double billed us.
    - The waiter ran my card twice and I paid double.
    - I got charged twice for one order.
    - They billed me two times for the same drinks.
    - Watch out, they double charged my debit card.
  sticky tables:
    - The tables were sticky.
    - Our table was sticky and had not been wiped.
    - Sticky tables everywhere.
    - My arms stuck to the table.
    - The tabletop was tacky with old syrup.
    - They sat us at a gross, sticky table.
    - The table top felt really sticky.
    - Every table had a sticky film on it.
    - Our booth and table were all gummy.
    - Nobody wipes the sticky tables.
  no parking:
    - There was no parking.
    - Parking was impossible.
    - We couldn't find anywhere to park.
    - The parking lot was completely full.
    - It took twenty minutes to find a parking spot.
    - Parking here is a nightmare.
    - There are not enough parking spaces.
    - Nowhere to park the car.
    - It is really hard to find parking.
    - The car park is far too small.
  raw chicken:
    - The chicken was raw in the middle.
    - My chicken was undercooked.
    - They served us raw chicken.
    - The chicken was still pink inside.
    - The wings were not cooked through.
    - I cut into the chicken breast and it was bloody.
    - Undercooked chicken, which is dangerous.
    - The chicken came out half raw.
    - Our chicken was not fully cooked.
    - The fried chicken was underdone near the bone.
  cockroaches:
    - I saw a cockroach on the wall.
    - A roach ran across our table.
    - There were cockroaches in the dining room.
    - We spotted a roach crawling on the floor.
    - This place has roaches.
    - A cockroach crawled out from under my plate.
    - Dead cockroach next to the soda machine.
    - They have a cockroach problem.
    - A huge roach was climbing up the booth.
    - My son noticed cockroaches by the kitchen door.

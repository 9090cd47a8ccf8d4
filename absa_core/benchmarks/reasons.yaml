# Complaints to plant in restaurant reviews, each in ten model-written wordings.
# The grouping is tuned on `dev` alone.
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

aspects:
  food:
    about: how the food tastes, how it is cooked and how much there is
    seeds: [dish, meal, menu, flavor, portion, dessert]
  drinks:
    about: the drinks, with or without alcohol, and the choice of them
    seeds: [wine, beer, cocktail, coffee, tea]
  service:
    about: how the staff treat guests, and whether they get the order right
    seeds: [staff, waiter, server, manager, friendly, rude]
  speed:
    about: how long it takes to be seated and served
    seeds: [wait, line, slow, quick]
  ambience:
    about: how the place looks, sounds and feels
    seeds: [atmosphere, decor, music, noise, seating]
  cleanliness:
    about: how clean the tables, floors and toilets are
    seeds: [clean, dirty, restroom, hygiene]
  price:
    about: what it costs, and whether it is worth it
    seeds: [value, bill, expensive, cheap]
  location:
    about: where it is, and how easy it is to get there
    seeds: [neighborhood, parking, street, view]

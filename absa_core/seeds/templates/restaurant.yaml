aspects:
  food: [dish, meal, menu, flavor, portion, dessert]
  drinks: [wine, beer, cocktail, coffee]
  service: [staff, waiter, waitress, server, manager]
  ambience: [atmosphere, decor, music, noise, seating]
  price: [value, bill, cost, money]
  location: [neighborhood, parking, street, view]

# An aspect's name is a seed too. Seeds may be phrases, and case does not matter.
aspects:
  food: [pizza, pasta, steak, soup, dessert]
  drinks: [wine, beer, cocktails, coffee]
  service: [staff, waiter, waitress, manager]
  ambience: [atmosphere, decor, music, room]
  price: [prices, value, expensive, overpriced, cheap]

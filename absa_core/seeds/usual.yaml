# Aspects that many kinds of business or product have, model-written. A proposed cluster of words
# that lies close to one takes its name and description, since reviewers seldom name a quality.
aspects:
  price: {about: "what it costs, and whether it is worth it", seeds: [value, expensive, cheap]}
  speed: {about: "how fast it is, and how long one has to wait", seeds: [fast, slow, wait]}
  punctuality: {about: whether it is on time, seeds: [late, delay, early]}
  staff: {about: how the staff treat and help customers, seeds: [service, friendly, rude]}
  support: {about: help with a problem after buying, seeds: [warranty, refund, repair]}
  delivery: {about: "how soon an order arrives, and in what state", seeds: [shipping, arrived]}
  packaging: {about: how it is packed, seeds: [box, package, wrapped]}
  cleanliness: {about: how clean it is, seeds: [clean, dirty, filthy]}
  comfort: {about: how comfortable it is, seeds: [comfortable, uncomfortable, soft]}
  atmosphere: {about: "how the place looks, sounds and feels", seeds: [ambience, decor, crowded]}
  location: {about: "where it is, and how easy it is to get there", seeds: [area, parking, near]}
  food: {about: how good the food is, seeds: [meal, taste, delicious]}
  drinks: {about: how good the drinks are, seeds: [wine, beer, coffee]}
  size: {about: "how big it is, or how much there is", seeds: [big, small, portion]}
  fit: {about: how well it fits, seeds: [sizing, tight, loose]}
  weight: {about: how heavy it is, seeds: [light, heavy, lightweight]}
  looks: {about: how it looks, seeds: [design, color, beautiful]}
  quality: {about: "how well it is made, and how it holds up", seeds: [material, durable, flimsy]}
  reliability: {about: whether it works and keeps working, seeds: [works, broke, defective]}
  ease of use: {about: how easy it is to set up and use, seeds: [easy, setup, confusing]}
  choice: {about: how much there is to choose from, seeds: [selection, variety, options]}
  safety: {about: how safe it is, seeds: [safe, dangerous, security]}

aspects:
  stability: [crash, bug, freeze, error, glitch]
  speed: [loading, lag, performance]
  design: [interface, layout, navigation, menu]
  features: [option, function, tool, search]
  account: [login, password, sign in, verification]
  ads: [advert, advertising, pop-up]
  price: [subscription, premium, payment, cost]
  support: [customer service, response, help desk]

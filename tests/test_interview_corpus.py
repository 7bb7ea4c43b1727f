# ruff: noqa: E501
"""Invented requests and reports, model-labelled: + is ready or well specified, - is not. The benchmark reads them too."""

from zouroboros.skills.interview.ambiguity import score

REQUESTS = r"""
+ Fix the typo "recieve" to "receive" in README.md
+ Rename getUser to fetchUser in src/api.ts
+ Delete scripts/old_deploy.sh
+ Lock an account for fifteen minutes after five wrong passwords in a row, and email the owner once
+ When a customer empties the basket, hide the checkout button and show the text "Nothing here yet"
+ Sort the members list by surname, oldest account first on ties, and keep the current page size
+ Add a --dry-run flag to the sync command that prints the files it would copy and writes nothing
+ parse_date("") raises ValueError; it should return None instead. Other inputs behave as before.
+ Cut the p95 latency of /search from 800 ms to under 200 ms without changing the response schema
+ Resize every photo in the uploads folder to 1200 pixels wide, keeping the aspect ratio and the originals
+ The invoice footer should show the VAT number under the address, on every page, in the same font
+ Make the login form reject passwords shorter than 12 characters with the message "Too short"
+ Could you add a CSV download to the orders page with the columns id, date and total, only for admins?
+ Turn the greenhouse fan on when the temperature is above 28 degrees and off below 25
+ Write a script that reads sales.csv and prints the total for each region, largest first, rounded to two decimals
+ Retry failed webhook deliveries three times, waiting 1, 5 and 25 seconds; don't retry on 4xx
+ Translate the welcome email into German, keep the placeholders untouched, and stay under 150 words
+ Users who have not logged in for 90 days get one reminder email; nobody gets it twice
+ Move the backup job from midnight to 03:00 UTC and keep the last seven copies
+ Replace the blue header colour with #1a1a2e on the pricing page only
+ Add an index on orders.customer_id in a new migration; the query in report.sql must finish in under a second
+ If the uploaded file is over 10 MB, refuse it with status 413 and leave nothing on disk
+ I want the search box to ignore accents, so that typing cafe finds café. Ranking stays the same.
+ Stop the player from jumping twice in the air; a second press before landing does nothing
+ Drop rows with an empty email from contacts.csv, lowercase the rest, and write the result to clean.csv
+ Show overdue loans in red at the top of the librarian's list, and leave the other rows as they are
+ Set the session timeout to 30 minutes in config/app.yml
+ Speed up load_catalog() so that it takes under 2 seconds on the 50k fixture, with identical output
+ Round prices to the nearest five cents at the till for cash payments only; card payments stay exact
+ Paginate the comments endpoint at 50 per page with a next cursor; without a cursor return the first page
+ We need a nightly job that deletes sessions older than 30 days and logs how many it removed
- Fix utils.py
- src/auth/login.py
- Add authentication
- Add caching to the API
- Improve error handling in payments.py so that it is more robust, must not break anything, tests should pass
- Make the app 10x better by Friday
- Migrate from MySQL to Postgres
- Build a dashboard for the sales team with charts, filters, exports etc.
- Add Redis caching to /api/products
- The /search endpoint takes 3 seconds when there are 100 users. Do something about it.
- Add a search feature to the app; it must not break existing tests and should respond within 200 ms
- Refactor the billing module without changing anything important
- add implement create API endpoint Redis 200 ms TTL JSON test passes must return within only
- must, should, only, returns 200, JSON, tests pass, within 5 seconds, api.py
- Login is broken
- Users complain that the export sometimes fails. Please look into it when you have 5 minutes.
- Add proper validation to the signup form and show helpful messages when something goes wrong
- Update the docs
- Write tests for parser.py
- Clean up main.go, server.go and db.go
- The system must be secure, must be scalable, and should return correct results when users use it
- Set the timeout to a reasonable value in config.yaml
- Add notifications. We have 4000 customers in 12 countries and our CEO asked for this 3 times.
- Make the checkout page look more professional, only use best practices
- Implement the thing we discussed in ticket 4521 by 5 pm
- Remove the bugs from app.js
- Add dark mode
- Goal: improve onboarding. Constraints: keep it simple. Success criteria: users are happy.
- Optimize the database queries in reports.py without breaking the tests
- Create a mobile app like Uber for dog walkers in 3 weeks
- Handle edge cases in parse_config() when the input is weird
+ Add a unique constraint on (team_id, slug) in the projects table; existing duplicates get a numeric suffix
+ POST /orders returns 422 with the missing field names when the body lacks sku or quantity; valid orders are unaffected
+ Bump the version in package.json to 3.1.0
+ Change the contact form's button label from Send to Submit
+ Cache geocoding lookups on disk for 24 hours, keyed by the normalised address; never cache errors
+ After checkout, send the buyer a receipt listing each item and the tax, within one minute
+ The CLI should exit with code 2 and print usage to stderr when no arguments are given
+ Limit each API key to 100 requests per minute; the 101st gets 429 with a Retry-After header
+ Split the guest list into tables of eight, keeping couples together, and save it as seating.xlsx
+ Remove the unused `lodash` dependency from package.json
+ In the recipe view, scale ingredient amounts when the servings number changes: 2 eggs for 4 people becomes 3 eggs for 6
+ Don't send marketing texts between 9pm and 8am in the recipient's time zone; queue them until morning
+ Make the sidebar collapse below 768px and stay open on wider screens
+ Log the request id, method, path and status as one JSON line per request, without bodies or headers
+ Convert all .wav files under samples/ to 44.1 kHz mono FLAC, and do not touch the originals
+ slugify("Crème brûlée") gives "cr-me-br-l-e" but should give "creme-brulee"; ASCII titles must keep their current slugs
+ Archive tickets that have been closed for more than six months, except those tagged legal, and report the count
+ Students can resubmit an assignment until the due date; only the latest submission is graded, and earlier ones stay visible to the teacher
+ Pin the Docker base image to python:3.12-slim and keep the final image under 200 MB
+ Add a "Copy link" button beside each heading in the docs that puts the heading's URL on the clipboard
+ When the battery drops below 15%, dim the screen to half brightness and stop background sync until charging resumes
+ Replace moment with date-fns in src/utils/time.ts, keep the exported signatures, and npm test must pass
+ Merge the two address books by email address, preferring the newer phone number, and list conflicts in a separate sheet
+ Show a warning on the booking page if the chosen room is already taken for any of the nights, and disable the confirm button
+ Train the classifier for at most 20 epochs, stop early when validation loss has not fallen for 3, and save the best checkpoint to model.pt
+ Free shipping applies to orders of 50 euros or more within Germany; everyone else pays 4.90
+ Strip EXIF location data from avatars on upload, leaving the pixels unchanged
+ Deleting a folder moves it to the trash for 30 days, after which it is removed for good; restoring puts it back where it was
+ Have the importer skip blank lines and lines starting with #, and report the line number of the first malformed row
+ Increase the worker pool from 4 to 8 in deploy/prod.yaml
+ Add a GitHub Actions workflow that runs ruff and pytest on pull requests to main, on Python 3.11 and 3.12
+ The map should open centred on the user's last searched city, or on Berlin if there is none
+ Mask all but the last four digits of card numbers in the admin view and in exports
+ Password reset links expire after one hour and work only once; an expired link shows a page offering a new one
+ Print the weekly rota on one A4 page in landscape, one row per nurse, with night shifts shaded grey
+ Emails with uppercase letters can't log in. Compare them case-insensitively at login, without rewriting stored addresses, so Bob@x.com matches bob@x.com
+ add pagination to GET /users: limit defaults to 20, max 100, response includes total
+ Prevent double booking: two appointments for the same doctor may not overlap, and the second attempt is refused with an explanation
+ Debounce the search input by 300 ms and cancel the previous request when a new one starts
+ Count a visit only once per visitor per day, and exclude staff addresses from the daily totals
- Improve the search
- Make it work on mobile
- We should probably do something about logging
- Add support for more file formats
- Rewrite the backend in Rust
- fix the bug in checkout.js line 42
- Can you take a look at the payment flow? Something feels off.
- Add tests and documentation, and make sure everything passes
- Add an admin panel where admins can manage users and other things
- Reduce memory usage
- Integrate Stripe
- The report is wrong, fix the numbers
- Add rate limiting to the API so that it doesn't get overloaded
- Upgrade the dependencies, but only if it is safe
- Redesign the home page so it converts at least 20% better
- must return 200 within 50ms only when tests pass without errors should display
- Redis TTL cache invalidate /api/products 5-min endpoint returns latency p95
- Add a thing to the thing so that when the user does something it returns the right result within 5 seconds
- Make the emails nicer. Make the emails nicer. Make the emails nicer. Make the emails nicer.
- Our 3 biggest clients called on Monday after the 2.4 release, and support logged 57 tickets. Sort out the sync.
- Create a REST API for the inventory
- Set up monitoring and alerts for production
- config/settings.py needs work
- Add analytics to track what users do on the landing page
- Write a blog post about our product
- Change the colours to something more modern, keep the logo
- Implement user roles. It must be secure. It should be tested. Do not break existing features.
- The app crashes when I click the button
- Move everything to the cloud without downtime
- Add export to the reports page
- Speed up the test suite, it takes 40 minutes
- As a user I want to manage my profile so that I can keep it up to date
- Add AI to the editor, like Notion does
- Fix all the warnings and errors in src/ and lib/ and make the code cleaner
- Build a recommendation engine that shows users products they will like
- Add offline support to the mobile app, and sync when the connection is back
- Update api.py, models.py, views.py and urls.py as needed
- It should return the correct value when called, and must not fail
- Add input validation, error handling, logging and retries
- Replace the old system with a new one
+ Reject signups from addresses ending in .test with a 400 and the message "Use a real address"; all other signups behave as today
+ Make `retry()` in net/client.py give up after 4 attempts and re-raise the last exception, without changing its signature
+ Put the newest comments at the top of each thread, and keep replies in the order they were written
+ Rename the column amount to amount_cents in the payments table, multiply existing values by 100, and make the migration reversible
+ The thermostat should switch to eco mode when nobody has been home for two hours, and switch back as soon as a door opens
+ Add a /metrics endpoint exposing request counts in Prometheus text format, reachable only from localhost
+ Change MAX_UPLOAD_MB from 5 to 25 in settings.py
+ Uploading a PNG wider than 4000 px crashes thumbnail(); scale it down first so the call returns a 256 px image, and keep JPEG handling as is
+ On the timesheet, highlight any day with more than ten hours in orange; totals and exports do not change
+ Email me a list of unpaid invoices every Monday at 8, oldest first, skipping weeks when there are none
+ Given a cart with two items, when one is removed, then the total drops by that item's price and the badge shows 1
+ Compress log files older than 7 days with gzip and delete them after 90; never touch today's file
+ Write a function is_leap(year) that returns True for 2000 and 2024 and False for 1900, using only the standard library
+ Hide the price on sold-out products and show "Back soon" in its place, on both the list and the detail page
+ Store passwords with argon2id instead of bcrypt, rehashing at the next successful login; existing users must still be able to sign in
+ Pressing Escape closes the open dialog and returns focus to the button that opened it, unless the form has unsaved edits
+ Remove the deprecated --legacy flag from cli.py and its section in README.md
+ Group the survey answers by age band (under 30, 30 to 59, 60 and over) and chart the share who said yes in each
+ Allow guests to check out without an account, asking only for email and shipping address, and send the same confirmation as members get
+ DELETE /sessions/:id responds 204 for the owner, 403 for anyone else and 404 when the id is unknown
+ Trim leading and trailing spaces from usernames before saving, so " ann " is stored as "ann". Don't alter existing rows.
+ The nightly import must finish within 20 minutes for 1 million rows and use no more than 2 GB of memory, with the same output as now
+ Add Spanish subtitles to the three onboarding videos as SRT files, at most 42 characters a line
+ Warn the pharmacist when a new prescription has the same active ingredient as a current one, and require a reason before it can be saved
+ Switch the CI runner from ubuntu-20.04 to ubuntu-24.04 in .github/workflows/test.yml
+ Show the remaining character count under the bio field, turning red at 0, and block saving beyond 160
+ Fix the off-by-one in paginate(): page 2 with size 10 should start at item 11, not 12
+ Members get a tenth coffee free; the stamp count resets afterwards and refunds remove a stamp
+ Sign out all of a user's other devices when they change their password, but keep the current session alive
+ Export the calendar as an .ics file containing only future events, with times in UTC
+ Tickets with no reply for 48 hours are escalated to the team lead, weekends not counted
+ Replace every tab with four spaces in the files under docs/, and change nothing else
+ Disable the Pay button after the first click until the server answers, so that one order is created however often it is clicked
+ Have `tool list --json` print an array of objects with name and size, sorted by name; the plain output stays the same
+ Lower the boss's health from 500 to 350 on easy difficulty only
+ Read the port from the PORT environment variable, falling back to 8080, and exit with an error if it isn't a number
+ Number the pages of the thesis from the introduction onward, bottom centre, with roman numerals for the front matter
+ In the Android app, keep the draft message when the screen rotates; the cursor stays where it was
+ Alert the on-call channel if disk usage on db-1 stays above 85% for ten minutes, at most once an hour
+ Deduplicate the mailing list by lowercased address, keep the earliest signup date, and tell me how many rows were dropped
- Make onboarding smoother
- Add logging
- The UI needs some love
- Fix the flaky tests
- Improve src/core/engine.ts
- Add a cache so that pages load quickly, and don't break anything
- Build a chat feature with groups, threads and reactions
- We need better security, especially around the API and the database
- Refactor OrderService to follow SOLID principles, keep it clean, all tests must pass
- when if unless must should returns status 200 error test verify assert exactly at most
- Create update delete user API database schema JSON response 404 timeout 30s validation
- Support multiple languages
- Make the export handle large files
- Port the Android app to iOS
- It's been three months since we launched and 200 people have signed up, which is great. Now let's take the product to the next level before the conference on 12 May.
- Add payments. Users should be able to pay. It must work in all browsers.
- Something is wrong with the dates in report.py, can you check?
- Automate the deployment
- Let users customise their dashboard
- Modernize the frontend using React 18 and TypeScript 5, without regressions
- Write documentation for the project so that new developers understand it
- Add a settings page with the usual options
- Increase test coverage
- Get rid of the technical debt in the orders module within 2 sprints
- Display the important information on the home screen when the user logs in
- Fix issue #482
- Send notifications to users when things happen
- Make the API return better errors instead of bad ones
- The checkout must be fast, must be reliable, must never fail, and should only show what is needed
- Design a database schema for a school
- Add feature flags, A/B testing and maybe some analytics, in flags.py
- Update the pricing page for the new plans
- Improve performance by 50% without increasing costs
- Add validation to the form and show an error if it fails
- Make search smarter: return 10 results that are more relevant
- Change the layout of the profile page
- banana must return 200 when purple should only display within 5 seconds of elephant.py passes
- Use caching, indexes or whatever to get /reports under control
- Implement SSO for enterprise customers by Q3, no downtime
- Do the same as last time but for the invoices, only different where it matters
+ Return 409 from PUT /docs/:id when the If-Match header differs from the stored ETag, and leave the document unchanged
+ Add a nullable deleted_at column to comments and filter deleted rows out of every listing query; the admin view still shows them
+ Let tenants upload up to three photos with a repair request, each under 5 MB, and attach them to the landlord's email
+ Change the default branch name in init.sh from master to main
+ The progress bar must not appear when stdout is not a terminal; with --progress it always does
+ Stop charging the late fee on books returned within two days of the due date, starting with loans made in March
+ Move the helper functions in views.py to helpers.py without changing behaviour; pytest tests/test_views.py must still pass
+ When two players tie, rank the one with fewer penalties higher; if they are still level they share the place
+ Send the daily digest at 7:00 in each subscriber's own time zone rather than at 7:00 UTC
+ Add alt text to the six images on the about page, each under 125 characters, and touch no other markup
+ truncate("héllo wörld", 5) returns broken bytes. It should count characters, not bytes, and return "héllo".
+ Require two approvals before merging to main, one of them from a code owner, and dismiss approvals when new commits are pushed
+ Plot monthly rainfall for 2010 to 2020 from rain.csv as a bar chart in millimetres and save it as rain.png
+ Autosave the editor's text to localStorage every 10 seconds and restore it after a reload; clear it on publish
+ Close idle websocket connections after 60 seconds with code 1001; connections that answer pings stay open
+ Correct the copyright year in the footer from 2023 to 2025
+ A waiting list opens when a workshop is full; when someone cancels, the first person waiting gets the seat and an email
+ Display distances in miles for visitors from the US and in kilometres for everyone else, to one decimal place
+ Run the Postgres backup before each deploy and abort the deploy if the backup fails
+ Add type hints to all public functions in geometry.py so that mypy --strict passes, with no runtime changes
+ Forbid negative quantities in the stock form: show "Must be 0 or more" next to the field and don't submit
+ The elevator panel lights the pressed floor until the car stops there, and ignores presses for the current floor
+ Fill missing temperatures with the mean of the neighbouring two readings, but leave gaps longer than three hours empty
+ Serve files under /static with Cache-Control max-age=31536000; HTML pages keep no-cache
+ Only the author or a moderator can edit a post, and only within 15 minutes of publishing it
+ Remove the console.log on line 88 of src/cart.js
+ Shuffle the quiz answers for each student but keep "None of the above" last
+ Batch the inserts in import_orders() 500 rows at a time inside one transaction, so a failure leaves the table as it was
+ Print shipping labels four to a sheet, ordered by postcode, and skip orders marked for pickup
+ Redirect http://example.org and www to https://example.org with a 301, preserving the path and query
+ Suspend a subscription after the third failed charge and reactivate it as soon as a payment succeeds
+ Use the account's currency symbol instead of the dollar sign on receipts; amounts are not converted
+ Add a keyboard shortcut, Ctrl+K, that focuses the search field from any page except while typing in a textarea
+ Split transactions.csv into one file per month, named like 2024-01.csv, each with the header row
+ Mute the microphone automatically when a participant joins a call that already has more than five people
+ Make the date picker start weeks on Monday and grey out days in the past
+ Validate that end_date is after start_date in BookingForm and raise ValidationError otherwise
+ Reorder the signup steps so that email comes before phone, keeping the wording and the analytics event names
+ Cap the discount at 40% even when several coupons are combined, and show the capped amount on the order summary
+ Rotate the API signing key every 90 days, accepting the previous key for a further 24 hours
- Make the reports more useful
- Add a queue
- Clean up the CSS
- Why is the build so slow?
- Add monitoring to worker.py
- Improve accessibility across the site to meet standards
- Switch the database to MongoDB
- Fix the race condition
- Build an internal tool for HR to track stuff, nothing fancy, by next week
- The importer should be able to deal with all kinds of input without crashing
- returns should when 404 must only json without within 10ms verify expect assert passes
- Add comments to posts, with moderation and so on
- Reduce the bundle size a lot, but keep all the features
- I have been thinking for a while, since at least 2021, that our 14 microservices are too many, and after talking with 3 colleagues I believe we ought to consolidate them at some point
- Optimise queries.sql, indexes.sql and schema.sql for 1000x scale
- Create a landing page that converts
- Make sure the app works when there are many users
- Write a bot that trades stocks and never loses money
- Add gamification to increase engagement by 30%
- Update the README to reflect the recent changes
- Set up CI/CD
- We want customers to be able to find products easily, and only see things they care about
- Users get errors when uploading. Fix that without breaking downloads.
- Implement caching with Redis, queues with Kafka and search with Elasticsearch
- Tidy the notebook and add a few charts
- Convert the project to TypeScript
- Limit what guests can do
- The function should return the expected output for valid input and raise an error for invalid input
- Make v2 of the API, like v1 but better
- Add retries where it makes sense, 3 or so
- Secure the /admin routes
- Show more data on the dashboard for managers
- Add a way to share documents with people outside the company
- Prepare the service for Black Friday, we expect 50000 visitors
- Rename the variables in calc.py to better names
- Add backup and restore. Keep it simple. No over-engineering.
- Generate a monthly report for management with the key metrics
- Fix the layout on small screens, it looks off below the header
- Deliver a high quality solution with 100% test coverage, zero bugs and no regressions
- Remove dead code and unused dependencies
+ Add a --since DATE option to `report`, which leaves out rows before that date; an unparseable date exits 2
+ Close support chats after 30 minutes of silence and email the transcript to the customer
+ The volume slider should remember its position across restarts, separately for each output device
+ Change the port in docker-compose.yml from 5432 to 5433
+ Escape commas and quotes in the CSV export so that a name like O'Neil, Jr. stays in one cell; keep the delimiter
+ Show teachers which pupils missed three or more lessons this term, sorted by class, without showing grades
+ PATCH /me ignores the role field and answers 200; every other field works as it does now
+ Load gallery images only when they scroll into view, except the first four, and reserve their space so the page does not jump
+ Replace print calls in ingest.py with logging at INFO level, keeping the message text
+ When stock falls below the reorder level, create a draft purchase order for the preferred supplier, but never more than one open draft per product
+ Render Markdown tables in comments, but strip script tags and inline styles before saving
+ Convert the weights in recipes.json from ounces to grams, rounded to the nearest 5, and leave volumes alone
+ Give each invoice a sequential number that restarts every January, like 2025-0001, with no gaps
+ The countdown pauses while the tab is hidden and resumes from the same second when it is visible again
+ Delete the feature flag new_checkout and the old code path behind it; the checkout tests must pass unchanged
+ Block logins from outside the office network for admin accounts only, and record each blocked attempt with its IP address
+ Water the lawn at 5 am for 20 minutes on Tuesdays and Fridays, unless it rained more than 5 mm the day before
+ Make sum_prices([]) return 0 instead of raising IndexError, and add a test for it
+ Put a red asterisk after the label of each required field on the application form; optional fields get nothing
+ Fetch exchange rates once an hour from the ECB feed and fall back to the last stored rates when it is down
+ Limit the title to 80 characters in both the form and the API, truncating nothing that is already stored
+ Extract the invoice number, date and total from each PDF in inbox/ into one spreadsheet row, flagging files where any is missing
+ After three wrong PINs, the kiosk returns to the welcome screen and keeps the card locked for five minutes
+ Update the Node version in .nvmrc to 22
+ Notify reviewers by email when a draft is submitted, once per draft, and not when they are the author
+ Reverse the sort order of the changelog so the latest release is on top; don't edit any entries
+ Play the ringtone at full volume for calls from favourites even in silent mode; other calls stay silent
+ Anonymise customers who have been inactive for five years by blanking name, email and phone, while keeping their orders
+ Set a 10 second timeout on all outgoing calls in weather_client.py and return the cached forecast when it fires
+ Let volunteers swap shifts with each other up to 24 hours before the start, provided both confirm, and tell the coordinator
+ Wrap lines at 72 columns in outgoing plain text mail, never breaking inside a URL
+ Search should match the start of any word in the product name, so "bl sh" finds "Blue Shirt"; exact matches come first
+ Disable two-finger zoom on the signature pad only, on iOS and Android
+ Charge the deposit when the booking is confirmed and refund it in full if the guest cancels at least seven days before arrival
+ Count words per chapter in manuscript.docx, excluding footnotes, and print a table with a total row
- Make it pop
- Add search
- Our emails could be better
- Look at the memory leak in server.js
- Build something to manage bookings for a hair salon
- Improve the error messages in cli.py so users know what to do
- Add permissions so that only the right people can see things
- Scale the system to a million users
- only without must returns exactly 5 ms pass test endpoint unless should never
- Please, when you get a chance, and only if it is not too much trouble, could you go over the signup flow and see what can be done?
- Split the monolith into services
- Add unit tests for the important parts, at least 80% would be nice
- Create an API for mobile with authentication, pagination and rate limits
- Sync contacts with the CRM
- The numbers on the dashboard don't match. Figure out why and fix it.
- Upgrade to the latest versions without breaking anything
- Make the game more fun after level 3
- Add a report that shows how the business is doing each month
- Rework notifications.go to be event driven
- Translate the site
- Show a message when there is a problem
- Write a script to process the files in data/ and output the results
- Reduce churn by 10% with in-app messages
- Add an onboarding wizard with 3 or 4 steps, whatever makes sense
- It must be done properly: no hacks, no shortcuts, no bugs, and tests must pass
- Store user preferences somewhere and load them when needed
- Add encryption for sensitive data
- Replace jQuery with something newer on all 35 pages
- Integrate with Slack so that the team gets updates
- Fix the timezone stuff in scheduler.py, calendar.py and tz_utils.py
- Allow users to import their data from other tools
- Cache things to get rid of the lag in the editor
- Add a dark theme and a light theme and let people choose
- Check the logs for errors and handle them accordingly
- Bring the checkout in line with the new brand guidelines before launch
+ Add a "Mark all as read" link to the inbox that clears the unread badge without reloading the page
+ Reject webhook calls whose signature header is missing or older than five minutes with 401, and log nothing from their body
+ Change the retry delay in worker.toml from 30s to 2m
+ Sort the parts catalogue by part number numerically, so A2 comes before A10, and keep the filters as they are
+ Remind patients by text message the day before an appointment, between 9 and 5, unless they opted out
+ `git-sync --prune` should delete only branches merged into main and list each one it deletes
+ Crop the team photos to squares of 400 pixels centred on the face and save them as WebP next to the originals
+ When the coupon has expired, keep the basket and show the expiry date beside the coupon field
+ Rename the folder assets/img to assets/images and update every reference; the site must build with no broken links
+ Calculate overtime at 1.5 times the hourly rate for hours beyond 40 in a week, with public holidays at double
+ Skip the intro video on the second and later launches, and add a button in settings to replay it
+ Return an empty list rather than null from /v1/tags when a post has no tags
+ Sample 5% of successful requests for tracing but all failed ones, configured in otel.yaml
+ Freeze the header row and the first column of the budget sheet, and format column D as euros with two decimals
+ A parent can see only their own children's reports; asking for another child's gives a not found page
+ Drop support for Python 3.8 in setup.cfg and tox.ini, leaving the source untouched
+ Queue print jobs while the printer is offline and send them in order when it reconnects, discarding any older than an hour
+ Lowercase all tag names on save and merge tags that differ only by case, keeping the older id
+ Show the estimated delivery date on the product page: two working days from now, or three if ordered after 2 pm
+ Fix the link to the licence in CONTRIBUTING.md so it points to ./LICENSE
+ Stream the export in chunks of 1000 rows so memory stays under 300 MB for the biggest account; the file must be byte for byte the same
+ Ask for confirmation before deleting a playlist with more than ten songs, naming the playlist in the prompt
+ Turn off the hallway lights five minutes after the last motion, except when they were switched on by hand
+ median() returns the upper middle value for even-length lists. It should return the mean of the two middle values: [1, 2, 3, 4] gives 2.5
+ Prefill the billing address from the shipping address when the box is ticked, and clear it again when it is unticked
+ Publish the docs to GitHub Pages on every tag starting with v, not on ordinary pushes
+ Hold comments containing more than two links for moderation and tell the author that it is waiting
+ Use UTC for all timestamps in audit.log, in RFC 3339 format; old lines are not rewritten
+ Award a badge the first time a runner logs 100 km in a calendar month, once per runner
+ Set the minimum TLS version to 1.2 in nginx.conf
- Help with the backend
- Make checkout less annoying
- Add webhooks
- We need to sort out permissions before the audit in 6 weeks
- Improve test_orders.py and conftest.py
- Build a CRM for small law firms
- Add a filter to the list
- should must when returns displays only never passes within 100 ms status json ok
- Make the algorithm more accurate without making it slower
- Create some seed data for development
- The sync is unreliable and customers are angry; it has to be rock solid by the 15th
- Add versioning to the API without breaking clients
- Give the admin area a refresh using our 2025 palette
- Write a migration for the new schema
- Track errors in production and alert us when it matters
- Move the configuration out of the code
- Add autocomplete to the search, like Google has
- Optimize images, fonts and scripts so the Lighthouse score goes up
- Let people log in with social accounts
- Get the app ready for 10000 concurrent users
- Figure out what is going on in pipeline.py when the job fails
- Send a weekly email with interesting content to keep users engaged
- Add audit logging for compliance, covering all the necessary events
- Simplify the state management, no new libraries
- The form should validate properly and display appropriate errors when invalid
- Add a calendar view
- Replace the homegrown auth with a standard solution in under 500 lines
- Fix whatever is causing the 500s on /orders
- Make the CLI nicer to use: colours, progress bars, that kind of thing
- Archive old records to save space
+ Return 304 from GET /avatars/:id when If-None-Match matches, with an empty body; other responses are unchanged
+ Reduce the default page size in list_view.py from 100 to 25
+ Give night-shift staff a 15% bonus on hours worked between 22:00 and 06:00, shown as its own line on the payslip
+ When a download is interrupted, resume from the last complete megabyte instead of starting over
+ Add a --format option to `stats` taking table or csv, defaulting to table; anything else exits with status 2
+ Show a map pin for each open store within 10 km, and none for stores that are closed today
+ Make the newsletter checkbox unticked by default on the signup page, and change nothing for existing subscribers
+ Expire unpaid reservations after 20 minutes and release their seats; paid ones are never touched
+ Replace the three copies of format_money with one in money.py; output stays identical and pytest passes
+ Read the sensor every 30 seconds, discard values outside -40 to 85, and append the rest to readings.csv
+ The reply button must be hidden on locked threads for everyone except moderators
+ Capitalise the first letter of each city name in the address export, leaving abbreviations such as NYC as they are
+ Move the "Delete account" button to the bottom of the settings page and require the password before it acts
+ Publish a message to the orders.created topic after the transaction commits, exactly once per order, containing the id and total
+ Keep at most five versions of each document, deleting the oldest when a sixth is saved
+ In the grade book, treat a missing assignment as zero only after its due date, and show it with a dash until then
+ Uninstall left-pad and use String.padStart in src/format.js; npm test stays green
+ Announce the new track's title to screen readers when playback advances, without moving focus
+ Refuse transfers above the daily limit of 2000 pounds and tell the customer how much remains
+ Generate a sitemap.xml at build time listing all published posts with their last modified dates, drafts excluded
+ Swap the latitude and longitude columns in sites.csv for rows where latitude is over 90, and print how many changed
+ Sort search results by distance when the user has shared a location, otherwise by name
+ Lock the spreadsheet's formula cells so that only column B can be edited, with no password
+ Send at most one push notification per conversation every ten minutes, and none while the conversation is open
+ Add the line "Disallow: /staging" to robots.txt
- Make the app more reliable
- Add exports
- Our tests are a mess, help
- Build a tool that analyses customer feedback
- Fix performance in db/queries.py ASAP
- Add two-factor authentication for users who want it
- Send reminders to customers before their appointments
- verify only 200 json should never when must output without exactly passes
- Update the UI to match the new design, keeping existing functionality
- Write an integration with the accounting system that syncs invoices both ways
- We have had 9 outages since March and the board wants answers, so please make this a priority and do what it takes
- Improve SEO so we rank in the top 3
- Add a leaderboard to the game
- Reorganise the repo, no breaking changes
- Generate thumbnails for uploads
- Handle failures gracefully when the payment provider is down
- Show users recommendations based on their history
- Add logs to help debug the problem in sync.go
- Make the PDF look right when printed
- Support bulk actions in the admin table
- Upgrade Django
- Validate the data before saving it, and reject bad records
- Create a chatbot that answers questions about our docs and never makes mistakes
- Cut our cloud bill by 30% without hurting anything
- Add a status page, must be live by Monday
+ Change the cookie banner's "OK" button to "Accept all" on every page
+ Add gzip compression to responses over 1 KB in server.js, skipping images and event streams
+ When an order is cancelled, put its items back in stock and void the unpaid invoice; shipped orders cannot be cancelled
+ GET /books?author=ID returns only that author's books, newest first, and 400 for a non-numeric ID
+ Pause the slideshow while the mouse is over it and resume three seconds after it leaves
+ Upgrade Flask from 2.3 to 3.0 in pyproject.toml with no other dependency changes; tests/web must pass
+ List each volunteer's hours for the year in a PDF, rounded to the half hour, leaving out anyone with none
+ Trim the silence from the start and end of each episode and normalise loudness to -16 LUFS, writing copies to out/
+ New employees get read access to the wiki on their start date and lose it the day after they leave
+ Make `slug` unique per site instead of globally, in one migration, keeping all current URLs working
+ Show prices with tax included for shoppers in the EU and without tax elsewhere; the stored prices do not change
+ Exit with code 3 and print the path when the config file is missing, rather than creating an empty one
+ Limit video uploads to two minutes and show the limit before the file picker opens
+ Rename the Customers tab to Clients in the sidebar
+ Copy last week's menu into next week when the chef presses Duplicate, without overwriting days that already have dishes
+ Hash email addresses with SHA-256 before sending them to the analytics service, and never send names
+ The timer should beep once at 10 seconds left and three times at zero, even when the screen is off
+ Write the crawl results to SQLite, one row per URL with status and title, and skip URLs already in the table
+ Sort the changelog entries by date descending and remove duplicates, keeping the headings as they are
+ Dates on the boarding pass use the departure airport's time zone, formatted like 14 Mar 09:30
- Make reports faster and prettier
- Add an API
- Please fix the login thing in auth.py
- Build a marketplace for used bikes
- Add analytics without slowing the site down
- returns must 404 verify when only should passes endpoint within latency
- Improve the data model so it scales to 100x the rows
- Notify people about changes
- Our competitors all have an app and 60% of traffic is mobile, so we need to catch up this year
- Rewrite the parser to be cleaner, all tests must pass
- Add undo to the editor
- Make sure nothing is lost when the server crashes
- Update the onboarding emails for the new product
- Create a dashboard showing key numbers for each team
- Harden the upload endpoint against abuse
- Migrate the cron jobs to Airflow
- Let admins configure everything from the UI
- Reduce the number of support tickets by half
- Add pagination, sorting and filtering wherever it is needed
- Remove the legacy stuff from models.py but keep what we use
"""
REPORTS = r"""
+ merge() drops the index name\n### Description\nMerging two frames loses the index name.\n### Steps to reproduce\n```python\na = Frame({"x": [1]}, index=Index([0], name="id"))\nprint(a.merge(a).index.name)\n```\n### Expected behaviour\n`id`\n### Actual behaviour\n`None`\n### Versions\npython 3.11, lib 2.1
+ Duration.parse fails on negative values\n`Duration.parse("-5s")` raises `ValueError`. It should return `Duration(seconds=-5)`, as `str()` prints that form.
+ Crash on empty config\n```\nTraceback (most recent call last):\n  File "app/conf.py", line 12, in load\n    return data["root"]\nTypeError: 'NoneType' object is not subscriptable\n```\nThis happens when config.yml is empty. I expected the defaults to be used.
+ Allow passing a Path to `Template.load`\nCurrently only str is accepted. Passing a `pathlib.Path` should work the same way. A call to `os.fspath` in loader.py would do it.
+ Wrong result for simplify(sqrt(x**2)) with negative x\n>>> x = Symbol('x', negative=True)\n>>> simplify(sqrt(x**2))\nx\nThe answer should be -x.
+ [Bug]: legend ignores fontsize\n<!-- Please describe the bug in 1-2 sentences -->\n### Bug summary\nThe legend title ignores `title_fontsize` when `prop` is given.\n### Code for reproduction\n```python\nax.legend(title="t", prop={"size": 4}, title_fontsize=20)\n```\n### Actual outcome\nTitle has size 4.\n### Expected outcome\nTitle has size 20.\n### Operating system\nLinux
+ UsernameValidator accepts a trailing newline\nDescription\nThe regex ends in $, which also matches before a newline, so "bob\x" is accepted. Use \A and \Z instead of ^ and $ in validators.py.
+ QuerySet.count() is wrong after union\nI have two querysets and combine them with union(). Calling count() gives 3 while len() gives 2.\n    qs = A.objects.all().union(B.objects.all())\n    qs.count()\nBoth should give 2.
+ --quiet still prints the summary\n**Describe the bug**\nRunning with `--quiet` prints the summary line.\n**To Reproduce**\n1. Run `tool check --quiet .`\n**Expected behavior**\nNothing is printed when there are no findings.\n**Environment**\n- OS: macOS 14
+ Cookie header is sent twice on redirect\nAfter a 307 the session adds the jar's cookies to the ones already in the request, so the server sees duplicates.\n```python\ns.get("http://localhost/r")\n```\n`resolve_redirects` needs to remove the old header before preparing the cookies.
+ delete() leaves the pk set\nInstances with no dependencies keep their primary key after `delete()`. It should be set to None, as it is for other instances.
+ TypeError in KFold repr\n```python\n>>> repr(RepeatedKFold())\n'<RepeatedKFold object at 0x1>'\n```\n#### Expected Results\n```python\n'RepeatedKFold(n_repeats=10, n_splits=5)'\n```
+ Reading a table with lower case commands fails\nThe reader assumes upper case, but the format is case insensitive.\n```\nread serr 1 2\n```\n```\nValueError: Unrecognized line: read serr 1 2\n```\nThe file above should load instead of crashing.
+ IndexError when the list of points is empty\nCalling `transform([], [])` gives\n```\nIndexError: index 0 is out of bounds\n```\nIt should return two empty arrays.
+ Off by one in page range\n`Paginator(range(10), 5).page_range` is `range(1, 2)` and misses the last page. This worked in 2.0.
- Improve autodoc output\n**Is your feature request related to a problem? Please describe.**\nThe output is kind of hard to read for big classes and I often get lost.\n**Describe the solution you'd like**\nSomething cleaner. Maybe group members, or maybe collapse them? I am not sure what is best.\n**Describe alternatives you've considered**\nWriting it by hand.\n**Additional context**\nOther tools do this nicely.
- Plot looks wrong\n### Bug summary\nSee the picture.\n![image](https://example.org/a.png)\n### Code for reproduction\n```python\nplot(my_data)\n```\n### Expected outcome\nIt should look right.\n### Versions\n3.5.1\nPython 3.9\nUbuntu 20.04
- Migrations are slow\nDescription\nWe have about 400 migrations in 30 apps and running them takes 25 minutes on CI. I profiled it a bit and a lot of time goes to `ModelState.render`. I wonder whether something could be cached there? It has been like this since 1.8, and several people on the mailing list have seen the same. Happy to help if someone points me in the right direction.
- Error after upgrade\nAfter upgrading I get this:\n```\nTraceback (most recent call last):\n  File "main.py", line 3, in <module>\n    run()\n  File "lib/core.py", line 90, in run\n    self.go(x)\nKeyError: 'a'\n```\nAny ideas?
- Inconsistent behaviour of Set operations\nAs discussed in https://github.com/o/r/pull/12, some of the methods on `Set` evaluate and others don't. We should decide on one convention. I guess `Union` could stay, but `Complement` is less clear. Thoughts?
- Deprecate old options\nThere are several options that nobody uses any more. We should probably get rid of them at some point, with a warning first. See the list in the other ticket.
- Test failures on arm64\n<!-- Thanks for reporting! Please include the expected behaviour, and steps that must reproduce it, with exact versions. -->\nSome tests fail when building the package.\n```\nFAILED test_a.py::test_x - AssertionError\nFAILED test_a.py::test_y - AssertionError\nFAILED test_b.py::test_z - AssertionError\n3 failed, 2041 passed in 300.1s\n```\nFull log is attached. Is this known?
- Support for async\nIt would be great if the library supported async. Many frameworks use it nowadays, and our team of 12 is moving all services to it over the next 6 months. Is this planned? What would the API look like?
- Better error message for bad input\nWhen passing something invalid to `fit`, the error is confusing. It should be more helpful.
- Docs build gives warnings\n### Describe the bug\nI get lots of warnings.\n### How to Reproduce\n```\n$ git clone my-project\n$ make html\n```\n### Expected behavior\n_No response_\n### Environment\nPlatform: linux\nVersion: 5.0
- Rethink the caching layer\nThe current design has grown over time. There are at least three caches, `LocMem`, `FileCache` and the one in `templates/`, and they overlap. One option is to merge them. Alternatively we could keep them and share a base class. Or perhaps drop one. Each has drawbacks, and I don't have a strong opinion.
- solve gives strange answer\nI tried solving my system of equations and the result doesn't seem right. It worked in another program. I can share the notebook if needed.
- Admin is unusable on tablets\nDescription\n(last modified by someone)\nThe admin has many layout problems on tablets. Buttons overlap, tables overflow and so on. Screenshots attached. It needs a general pass to make it responsive.
- Follow-up to #812\nThe remaining cases from #812 should be handled too.
- Memory grows over time\nOur worker uses 200 MB at start and 4 GB after 2 days. We call `Session.get()` about 50 times a second from 8 threads. We use version 2.25 with Python 3.8 in Docker. I could not make a small example. Maybe it is the `PoolManager`?
"""


def labelled(text):
    return [(line[2:].replace("\\n", "\n"), line[0] == "+") for line in text.strip().splitlines()]


def ranking(cases, measure):
    """The chance that `measure` puts an unclear case above a clear one (the area under the ROC curve)."""
    clear, unclear = ([measure(text) for text, label in cases if label == wanted] for wanted in (True, False))
    return sum((high > low) + (high == low) / 2 for high in unclear for low in clear) / len(clear) / len(unclear)


def test_no_vague_request_is_ready():
    assert [text for text, clear in labelled(REQUESTS) if not clear and score(text).clarity.ready] == []


def test_most_clear_requests_are_ready():
    verdicts = [score(text).clarity.ready for text, clear in labelled(REQUESTS) if clear]
    assert sum(verdicts) / len(verdicts) > 0.75


def test_reports_are_ranked_better_than_by_length_either_way():
    by_length = ranking(labelled(REPORTS), len)
    assert ranking(labelled(REPORTS), lambda text: score(text).clarity.ambiguity) > max(by_length, 1 - by_length) + 0.15

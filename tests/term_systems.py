"""How each LMS names a download's files, and lays out its sheet, by their published formats."""

from datetime import timedelta

MOST = 50  # points, in the LMS


class System:
    has_times, has_groups, keeps_every_upload, has_extensions = True, False, False, False

    def __init__(self, pupils, due):
        self.pupils, self.due, self.extensions = pupils, due, {}

    def date(self, upload, now):
        return upload.time

    def roster(self, week, uploads, is_group_week):
        return self.sheet(week, uploads, is_group_week)

    def numbers(self, pupil):
        return {str(pupil.number), pupil.username}


class Canvas(System):
    has_times, has_groups = False, True

    def path(self, upload, number, file):
        first = upload.senders[0]
        name = first.group if len(upload.senders) > 1 else first.surname + first.given
        late = "LATE_" if upload.time > self.due[upload.week] else ""
        return f"{name.lower()}_{late}{first.number}_{upload.serial}{number}_{file}"

    def date(self, upload, now):
        return now

    def roster(self, week, uploads, is_group_week):
        if not is_group_week:
            return self.sheet(week, uploads, is_group_week)
        rows = [f"{p.name},{p.number},{p.username},{p.group}" for p in self.pupils]
        return ["name,canvas_user_id,login_id,group_name", *rows]

    def sheet(self, week, uploads, is_group_week):
        return [
            f"Student,ID,SIS Login ID,Section,Quiz (3),week-{week} ({week}0)",
            f"    Points Possible,,,,5.00,{MOST}.00",
            *(f'"{p.surname}, {p.given}",{p.number},{p.username},A,4.00,' for p in self.pupils),
        ]

    column = 5


class Moodle(System):
    has_groups = has_extensions = True

    def _number(self, pupil, week):
        return 1000 * week + (pupil.number * 7 + week) % 100

    def numbers(self, pupil):
        return {str(self._number(pupil, week)) for week in self.due}

    def path(self, upload, number, file):
        first = upload.senders[0]
        name, id_ = first.name, self._number(first, upload.week)
        if len(upload.senders) > 1:  # a group's number may be some other participant's
            other = next(pupil for pupil in self.pupils if pupil.group != first.group)
            name, id_ = first.group, self._number(other, upload.week) + len(first.group) % 2
        return f"{name}_{id_}_assignsubmission_file/{file}"

    def sheet(self, week, uploads, is_group_week):
        group = "Gruppe," if is_group_week else ""
        lines = [f"ID,Name,E-Mail,Status,{group}Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet"]
        for pupil in self.pupils:
            times = [upload.time for upload in uploads if pupil in upload.senders]
            status = "Zur Bewertung abgegeben" if times else "Keine Abgabe"
            if until := self.extensions.get((pupil, week)):
                status += f" - Verlängerung gewährt bis: {self._german(until)}"
            cells = [f"Teilnehmer/in{self._number(pupil, week)}", pupil.name]
            cells += [f"{pupil.username}@example.org", status, *([pupil.group] if group else [])]
            cells += ["", f"{MOST},00", "Ja", self._german(max(times)) if times else "-", "-"]
            lines.append(",".join(f'"{text}"' for text in cells))
        self.column = 5 if is_group_week else 4
        return lines

    @staticmethod
    def _german(time):
        days = ["Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag", "Samstag", "Sonntag"]
        month = {2: "Februar", 3: "März", 4: "April"}[time.month]
        return f"{days[time.weekday()]}, {time.day}. {month} {time:%Y, %H:%M}"


class Blackboard(System):
    keeps_every_upload, column = True, 3

    def path(self, upload, number, file):
        username = upload.senders[0].username
        return f"Sheet_{upload.week}_{username}_attempt_{upload.time:%Y-%m-%d-%H-%M-%S}_{file}"

    def sheet(self, week, uploads, is_group_week):
        heading = f"Last Name,First Name,Username,Sheet_{week} [Total Pts: {MOST} Score] |{week}"
        return [heading, *(f"{p.surname},{p.given},{p.username}," for p in self.pupils)]


class Brightspace(System):
    keeps_every_upload, column = True, 4

    def path(self, upload, number, file):
        pupil, time = upload.senders[0], f"{upload.time:%b %d, %Y %I%M %p}"
        return f"{pupil.number}-{upload.week} - {pupil.name} - {time}/{file}"

    def date(self, upload, now):
        return now - timedelta(hours=1)

    def sheet(self, week, uploads, is_group_week):
        column = f"week-{week} Points Grade <Numeric MaxPoints:{MOST}>"
        rows = [f"#00{p.number + 500},#{p.username},{p.surname},{p.given},,#" for p in self.pupils]
        return [f"OrgDefinedId,Username,Last Name,First Name,{column},End-of-Line Indicator", *rows]


SYSTEMS = {system.__name__.lower(): system for system in (Canvas, Moodle, Blackboard, Brightspace)}

"""Which page a checked launch opens: the picker, an activity, or one student's work in it."""

from lms_plugin.lti import deep_linking, rosters
from lms_plugin.lti.claims import Launch
from lms_plugin.lti.linking import link_launch, link_member
from lms_plugin.lti.models import Deployment, ResourceLink
from lms_plugin.lti.refusals import NotHerWork
from lms_plugin.web import visits
from lms_plugin.web.models import Visit
from speaking.models import Assignment, Membership, Role


def arrive(deployment: Deployment, launch: Launch) -> Visit:
    if launch.picking:
        return deep_linking.open_picker(deployment, link_member(deployment, launch), launch.picking)
    membership, assignment = _link(deployment, launch)
    students = membership.course.memberships.filter(role=Role.STUDENT)
    if launch.work:
        wanted = students.filter(person=launch.work.person_id)
    elif launch.for_user_id:
        wanted = students.filter(person__lms_user__lms_id=launch.for_user_id)
    else:
        wanted = None

    if not launch.teaches:
        # Moodle signs a review of anyone for anyone.
        if wanted is not None and membership not in wanted:
            raise NotHerWork("A student asked to review someone else's work.")
        return visits.begin(membership, assignment)
    # Going down the gradebook takes one launch for each student, and needs no new list.
    if wanted is None or not wanted.exists():
        rosters.read_soon(membership.course.lms_context)
    return visits.begin(membership, assignment, reviews=None if wanted is None else wanted.first())


def _link(deployment: Deployment, launch: Launch) -> tuple[Membership, Assignment]:
    if launch.work is None:
        return link_launch(deployment, launch)
    # SpeedGrader gives the course's id as the link's, and none of the activity's parameters.
    membership = link_member(deployment, launch)
    links = ResourceLink.objects.filter(context__course=membership.course_id)
    link = links.filter(pk=launch.work.link_id).first()
    if link is None:
        raise NotHerWork("The work to review is not from an activity of this course.")
    return membership, link.assignment
